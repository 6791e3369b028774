## The Library, and workflows

library = Bibliothèque
workflows = Scénarios
workflows-none = Aucun pour l’instant. Après une tâche, envoyez /workflow --save suivi d’un nom, ou ouvrez l’exécution dans l’Historique.
workflow-import = Importer un fichier
workflow-save = Enregistrer comme scénario
replay = Rejouer
repairer = Réparation d’une étape
workflow-steps =
    { $count ->
        [one] Une étape
       *[other] { $count } étapes
    }
workflow-show-steps = Étapes
workflow-run = Lancer
workflow-run-rows = Pour chaque ligne…
workflow-approve = Lancer sans demander
workflow-approve-hint = L’autorise à agir sur { $sites } et à effectuer les étapes listées ici, avec toutes les valeurs. Toute modification désactive ce réglage.
workflow-edit = Modifier en JSON
workflow-edit-save = Enregistrer les modifications
workflow-repair = Le modèle l’a réparé
workflow-repair-keep = Garder la réparation
workflow-repair-drop = Abandonner
command-workflow = Afficher vos scénarios
flag-run = En lancer un par son nom, avec des nom=valeur ; pour chaque ligne, après un aperçu, si un CSV ou un classeur est joint
flag-save = Enregistrer la dernière tâche sous ce nom
flag-export = En télécharger un en JSON
flag-import = Choisir un fichier à importer
tool-workflow = Lancer un scénario
    .full = Lancer le scénario « { $name } »
workflow-which = Aucun scénario unique ne s’appelle « { $name } ». /workflow les affiche.
workflow-gone = Ce scénario a été supprimé.
workflow-changed = Le scénario a changé entre-temps. Relisez-le, puis approuvez-le à nouveau.
workflows-full = La Bibliothèque contient au plus { $count } scénarios. Supprimez-en un d’abord.

## A workflow in the Library

writer = Rédaction d’une valeur
tool-read_table = Lire un tableau
workflow-fresh-values = Obtenu à chaque exécution
workflow-values-needed = Pour le lancer une fois, donnez une valeur à : { $names }. Un tableau peut la fournir dans une colonne.
workflow-unsaved = Son JSON contient des modifications non enregistrées. Enregistrez-les ou abandonnez-les d’abord.
workflow-unsaved-elsewhere = Ce scénario contient des modifications non enregistrées. Enregistrez-les ou abandonnez-les d’abord dans la Bibliothèque.
workflow-edit-discard = Abandonner les modifications
workflow-repair-optional = N’est plus toujours nécessaire : { $step }
workflow-delete-sure = Supprimer ce scénario ?
workflow-forget-rows = Oublier les lignes envoyées
workflow-forget-rows-sure = Supprimer la trace des lignes qu’il a envoyées ? Il les renverrait alors sans demander.
workflow-rows-forgotten = Les lignes envoyées sont oubliées.

## Its parameters

parameter-required = Il n’y a pas de valeur par défaut : il faut en donner une.
parameter-written = Le modèle a rédigé ou calculé cette valeur : elle n’est pas répétée, et il faut la donner. C’était « { $example } ».
parameter-items =
    { $count ->
        [one] Enregistré pour un élément : { $items }. Saisissez une valeur pour en utiliser un autre.
       *[other] Enregistré pour { $count } éléments : { $items }. Saisissez une valeur pour n’en traiter qu’un seul.
    }
parameter-use-model = Le faire rédiger par le modèle à chaque fois
parameter-prompt-label = Ce qui est demandé au modèle
parameter-prompt = Rédige la valeur du champ « { $field } ».
parameter-prompt-example = Rédige la valeur du champ « { $field } ». Une autre fois, c’était : { $example }
parameter-prompt-hint = Le modèle reçoit ce texte et la page, à chaque exécution et pour chaque ligne.
parameter-prompt-empty = Indiquez ce que le modèle doit rédiger.
parameter-add-model-step = Ajouter cette étape
parameter-needed-by-job = La tâche planifiée a besoin de cette valeur.

## Its steps

outline-optional = { $step } (si nécessaire)
outline-discloses = lui transmet une valeur d’un autre site
outline-read = Lire { $name } sur { $site }
outline-read-near = Lire { $name } sur { $site }, près de { $words }
outline-read-table = Lire la liste { $name } dans un tableau de { $site } : { $columns }
outline-pages =
    { $count ->
        [one] sa première page
       *[other] au plus { $count } pages
    }
outline-for-each = Pour chaque élément de { $list } :
outline-if-text = Si la page affiche « { $text } » :
outline-if-control = Si la page contient l’élément « { $name } » :
outline-if-equal = Si « { $one } » vaut « { $other } » :
outline-if-last = Si c’est le dernier élément :
outline-if-not-last = Sauf pour le dernier élément :
outline-otherwise = Sinon :
outline-sign-in = Se connecter, si le site le demande :
outline-keep = Garder le téléchargement comme { $name }
outline-keep-copy = Garder le téléchargement comme { $name }, et en enregistrer une copie nommée « { $file } »
outline-ask = Vous demander { $name } : « { $question } »
outline-model = Faire rédiger { $name } par le modèle : « { $prompt } »
outline-model-page = Faire lire la page au modèle et lui faire rédiger { $name } : « { $prompt } »

## Its run

variable-text = { $name } vaut « { $value } »
variable-list =
    { $count ->
        [one] { $name } contient { $count } élément
       *[other] { $name } contient { $count } éléments
    }
progress-partly-done =
    { $count ->
        [one] { $count } en partie fait
       *[other] { $count } en partie faits
    }
progress-unknown =
    { $count ->
        [one] { $count } incertain
       *[other] { $count } incertains
    }

## The preview of a table

preview-title = Lancer « { $name } » pour chaque ligne
preview-planning = Lecture du tableau…
preview-count =
    { $count ->
        [0] Aucune ligne ne serait envoyée.
        [one] Une ligne sera envoyée.
       *[other] { $count } lignes seront envoyées.
    }
preview-open-questions =
    { $count ->
        [one] Répondez d’abord à la question ci-dessus.
       *[other] Répondez d’abord aux { $count } questions ci-dessus.
    }
preview-choose = Choisir…
preview-columns = Origine de chaque valeur
preview-column = Colonne « { $name } »
preview-same = La même pour toutes les lignes
preview-value = { $name }, pour toutes les lignes
preview-ignore = Ne pas envoyer cette colonne
preview-use = L’utiliser pour { $name }
preview-skip = L’écarter
preview-include = L’envoyer
preview-no-repeat = Écarter ce qui a été envoyé
preview-repeat = Envoyer à nouveau
preview-day-first = Le jour d’abord : 31/12
preview-month-first = Le mois d’abord : 12/31
preview-point = Décimales après un point : 1,234.5
preview-comma = Décimales après une virgule : 1.234,5
preview-first-rows = Les premières lignes, telles qu’elles seront envoyées
preview-row = Ligne { $number }
preview-left-out = Lignes écartées : { $count }
preview-send-anyway = Envoyer quand même la ligne { $number }
preview-more = Afficher plus
preview-header = Mauvais noms de colonnes ?
preview-header-row = La ligne qui nomme les colonnes
preview-header-automatic = Automatique
preview-files = Fichiers à envoyer
preview-files-hint = Chaque ligne envoie le fichier que nomme sa cellule.
preview-choose-files = Choisir des fichiers…
preview-too-many-files = Une exécution accepte { $count } fichiers au maximum.
