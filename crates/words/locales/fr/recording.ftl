## The command

command-record = Enregistrer l’onglet en vidéo, pendant { $hours } heures au plus
flag-full-screen = Un écran ou une fenêtre à la place
flag-transcribe = Enregistrer aussi les paroles en texte. Utilise le micro si l’image n’a pas de son

## While it runs

recording-strip = Enregistrements
recording-starting = L’enregistrement démarre. Si le navigateur le demande, choisissez quoi partager.
recording-cancel = Annuler
recording-live = Enregistrement
recording-stop = Arrêter
recording-hint = Deux fois Échap l’arrête aussi. { $hours } heures au plus.
recording-microphone = Le micro est allumé.
recording-silent = Sans son.
recording-in-panel = Fermer le panneau latéral y met fin.
recording-saving = Sauvegarde de l’enregistrement…
recording-transcribing = Transcription…

## What became of it

recording-file = Enregistrement
recording-saved = Dans vos téléchargements : { $name }
recording-limit-reached = Il s’est arrêté à la limite de { $hours } heures.
recording-cut-short = Il a été interrompu, comme lorsque le navigateur ou son panneau se ferme. Ce qui précède est conservé.
recording-broke-off = Il s’est interrompu ({ $reason }). Ce qui précède est conservé.
recording-unfinalised = Ses données sont abîmées : il est sauvegardé tel quel. Les lecteurs risquent de ne pas afficher sa durée ni de s’y déplacer.
recording-empty = Il s’est terminé avant la première image : il n’y a rien à sauvegarder.
recording-no-sound = Il n’a pas de son : il n’y a donc pas de transcription.
recording-no-words = Aucune parole détectée : il n’y a donc pas de transcription.
recording-delete = Supprimer l’enregistrement

## Failures

recording-already = Un enregistrement est en cours. Arrêtez-le avant d’en lancer un autre.
recording-no-endpoint = La transcription nécessite un serveur. Indiquez-en un dans les Paramètres, sous « Dictée ».
recording-refused = Rien n’a été enregistré, car le partage n’a pas été autorisé. Renvoyez /record et choisissez quoi partager. Votre système doit peut-être aussi autoriser le navigateur à enregistrer l’écran.
recording-reopen = Après un blocage, Firefox ne redemande qu’une fois le panneau latéral fermé puis rouvert.
recording-not-started = L’enregistrement n’a pas pu démarrer ({ $reason }).
recording-never-began = Rien n’a été enregistré, car l’enregistreur s’est fermé ou n’a pas répondu. Renvoyez /record.
recording-not-saved = Le navigateur n’a pas sauvegardé { $name } ({ $reason }).
recording-download-removed = il a été retiré de la liste des téléchargements
recording-not-transcribed = Il n’y a pas encore de transcription. { $reason }
recording-unreadable = Le son n’est pas lisible jusqu’au bout, donc la fin n’est pas transcrite.
recording-too-large = Le serveur juge trop volumineuse même une seconde de son.
recording-gone = Cet enregistrement a été retiré.
recording-trouble = Un enregistrement vous attend
recording-trouble-text = Il n’a pas pu être sauvegardé ou transcrit. Ouvrez Outrigger pour réessayer.
recording-no-room = Il est enregistré tel quel, donc les lecteurs risquent de ne pas afficher sa durée ni de s’y déplacer. { $reason }
recording-private = Firefox ne peut pas enregistrer depuis une fenêtre privée. Envoyez /record dans une fenêtre ordinaire, puis choisissez la fenêtre à partager.
