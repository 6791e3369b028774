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
workflow-optional = si nécessaire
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
flag-run = En lancer un par son nom, avec des nom=valeur ; pour chaque ligne si un CSV ou un classeur est joint
flag-save = Enregistrer la dernière tâche sous ce nom
flag-export = En télécharger un en JSON
flag-import = Choisir un fichier à importer
tool-workflow = Lancer un scénario
    .full = Lancer le scénario « { $name } »
workflow-which = Aucun scénario unique ne s’appelle « { $name } ». /workflow les affiche.
workflow-gone = Ce scénario a été supprimé.
workflow-changed = Le scénario a changé entre-temps. Relisez-le, puis approuvez-le à nouveau.
workflows-full = La Bibliothèque contient au plus { $count } scénarios. Supprimez-en un d’abord.
