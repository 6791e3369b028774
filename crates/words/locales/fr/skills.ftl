## Skills

skills = Compétences
skills-about = Une compétence donne au modèle des conseils, et parfois des outils, pour un type de tâche. Il la charge quand il en a besoin.
skills-adapters = Adaptateurs de sites
skills-adapters-about = Ils s’ajoutent quand une tâche atteint leurs pages. Ceux fournis avec Outrigger n’ont pas été essayés sur les vrais sites.
skill-adapter-added = L’adaptateur de site « { $name } » est utilisé.
skill-add = Ajouter une compétence
skill-address = Adresse du fichier
skill-fetch = Récupérer
skill-open = Ouvrir un fichier
skill-source = Texte de la compétence
skill-read-first = Lisez-la avant d’enregistrer. Le modèle suivra ses conseils et pourra contacter les adresses de ses outils.
skill-save = Enregistrer
skill-export = Exporter
skill-restore = Rétablir
skill-restore-sure = Supprimer vos modifications et revenir à la compétence d’origine ?
skill-delete-sure = Supprimer cette compétence ?
skill-use = Utiliser cette compétence
skill-off = Désactivée
skill-pages = Pages : { $pages }
skill-server = Votre serveur
skill-server-about = Les outils de cette compétence appellent un service que vous hébergez ou choisissez. Outrigger n’en fournit aucun.
skill-tool-reads = Lit
skill-tool-downloads = Télécharge
skill-tool-changes = Modifie des données
tool-load_skill = Charger une compétence
    .full = Charger la compétence « { $id } »

## Why a skill is refused

skill-refused = Cette compétence est inutilisable. Ligne { $line } : { $reason }
skill-too-large = Le fichier dépasse { $kilobytes } ko.
skill-newer = Elle est au format { $format }, et cette version d’Outrigger lit le format { $known }. Mettez Outrigger à jour.
skill-header-open = L’en-tête qui commence ici doit se terminer par une ligne de trois tirets.
skill-name-wrong = Il lui faut un nom de 1 à { $most } caractères, sous « name: » dans l’en-tête ou comme titre « # ».
skill-empty = Elle n’a ni conseils ni outils.
skill-list-long = Cette liste peut avoir { $most } entrées au plus.
skill-pattern-wrong = « { $pattern } » n’est pas un motif de page. Écrivez un hôte et éventuellement un chemin, comme *.example.org/orders/*.
skill-tool-name-wrong = Le nom d’un outil commence par une lettre et compte au plus 64 lettres sans accent, chiffres et tirets bas.
skill-tool-name-taken = Un autre outil s’appelle déjà { $name }.
skill-tool-long = La description et les paramètres d’un outil peuvent occuper { $most } octets au plus.
skill-method-wrong = La méthode doit être l’une de celles-ci : { $methods }.
skill-effect-wrong = Une requête { $method } modifie des données, donc son effet doit être « change ».
skill-endpoint-wrong = Un point d’accès est une adresse http ou https à hôte fixe et sans mot de passe, ou un chemin commençant par une barre oblique.
skill-placeholder-wrong = Le point d’accès cite « { $name } », qui n’est pas un paramètre obligatoire.
skill-schema-wrong = Les paramètres doivent être un schéma JSON de type object, avec ses propriétés.
skill-parameter-wrong = Le paramètre « { $name } » doit avoir un type : { $types }.
skill-parameter-reserved = Le nom de paramètre « { $name } » est réservé à la pagination des longues réponses.
skill-required-wrong = « required » doit être une liste de noms de paramètres.
skill-exists = Une compétence s’appelle déjà « { $name } ». Modifiez-la, ou donnez un autre nom à celle-ci.
skills-full = Vous pouvez garder { $most } compétences personnelles. Supprimez-en une d’abord.
skill-gone = Cette compétence a été supprimée.
skill-server-wrong = Indiquez l’adresse de votre serveur, par exemple https://media.example.org, sans paramètres ni mot de passe.
skill-address-wrong = Ce n’est pas une adresse http ou https.
skill-address-blocked = L’adresse { $url } est bloquée.
skill-fetch-failed = Le fichier n’a pas pu être récupéré. ({ $reason })
skill-redirects = L’adresse redirige plus de { $most } fois.
skill-not-text = Ce n’est pas un fichier Markdown en UTF-8. Sur un site d’hébergement de code, utilisez l’adresse du fichier brut.

## Memory

memory = Mémoire
memory-about = Le modèle reçoit ces notes dans chaque conversation. Il ne peut en ajouter qu’avec votre accord.
memory-empty = Rien n’est encore mémorisé.
memory-new = À mémoriser
memory-save = Mémoriser
memory-cancel = Annuler
memory-edit = Modifier la note { $id }
memory-forget = Oublier la note { $id }
memory-added = Mémorisé comme note { $id } : { $text }
memory-forgotten = Oublié : { $text }
memory-unknown = Il n’y a pas de note { $id }. /memory en donne la liste.
memory-length = Une note compte de 1 à { $most } caractères.
memory-full = La mémoire est pleine. Oubliez ou raccourcissez d’abord une note.
memory-card-allowed = Vous avez autorisé ceci
memory-card-denied = Vous avez refusé ceci
command-memory = Afficher ce que reçoit chaque conversation
flag-memory-add = Mémoriser ceci
flag-memory-forget = Oublier la note portant ce numéro
usage-memory-id = NUMÉRO
tool-remember = Mémoriser quelque chose
    .full = Mémoriser « { $text } »
