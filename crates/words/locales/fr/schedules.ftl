## Schedules

schedules = Agenda
command-schedule = Exécuter une consigne plus tard, une ou plusieurs fois
flag-schedule-list = Afficher les tâches planifiées et leurs résultats
tool-schedule_task = Planifier une tâche
tool-schedule_resume = Reprendre plus tard
job-resumes = Cette conversation reprendra à cette date : { $when }.
job-finished = Une tâche planifiée est terminée
job-unfinished = Une tâche planifiée n’a pas abouti
job-finished-text = Son résultat se trouve dans la bibliothèque d’Outrigger.

## Times

timing-once = Une fois, le { $date }
timing-minutes = { $count ->
        [one] Chaque minute
       *[other] Toutes les { $count } minutes
    }
timing-hours = { $count ->
        [one] Chaque heure
       *[other] Toutes les { $count } heures
    }
timing-days = { $count ->
        [one] Toutes les 24 heures
       *[other] Tous les { $count } jours
    }
timing-daily = Chaque jour à { $time }
timing-weekly = Chaque { $days } à { $time }
timing-monthly = Le { $day } de chaque mois à { $time }
job-in-minutes = { $count ->
        [one] Une fois, dans une minute
       *[other] Une fois, dans { $count } minutes
    }
weekday = { $day ->
        [0] lundi
        [1] mardi
        [2] mercredi
        [3] jeudi
        [4] vendredi
        [5] samedi
       *[6] dimanche
    }

## The list

jobs-none = Rien n’est planifié. Une tâche exécute une consigne ou un scénario dans un onglet en arrière-plan, tant que le navigateur est ouvert.
job-new = Nouvelle tâche
job-next = Prochaine fois : { $date }
job-over = Plus aucune exécution prévue
job-paused = En pause
job-running = En cours
job-waiting = En attente de votre réponse
job-run = Lancer
job-pause = Suspendre
job-resume = Reprendre
job-edit = Modifier
job-delete-sure = Supprimer cette tâche ? Ses résultats restent dans l’historique.
job-results = Résultats
job-show-tab = Aller à son onglet
job-starts-at = Commence sur { $url }
job-continues = Elle poursuit la conversation qui l’a planifiée.
job-by-model = Le modèle a écrit cette consigne : les adresses qu’elle contient ne sont donc pas autorisées d’office.
job-workflow-gone = Un scénario supprimé
job-workflow-approved = Son scénario est approuvé : elle s’exécute sans vous.
job-workflow-unapproved = Ses étapes vous attendront tant que son scénario n’est pas approuvé.
job-offer-done = Terminé

## The editor

job-editing = Modifier la tâche
job-edit-voids = Toute modification annule l’autorisation permanente de la tâche.
job-cancel = Annuler
job-work = Quoi exécuter
job-a-prompt = Une consigne
job-prompt = Consigne
job-start = Adresse de départ
job-mode = Mode
job-when = Quand
job-once = Une fois
job-interval = À intervalles réguliers
job-weekly = Chaque jour ou semaine
job-monthly = Chaque mois
job-date = Date et heure
job-every = Intervalle
job-unit = Unité
job-minutes = minutes
job-hours = heures
job-whole-days = jours
job-days = Jours
job-day = Jour du mois
job-time = Heure

## The standing approval

job-offer = Laisser cette tâche s’exécuter sans vous ?
job-offer-text = Elle pourra utiliser ces sites et saisir ces secrets sans vous le demander. Payer, supprimer, envoyer et tout le reste attendront toujours votre accord.
job-sites = Sites, un par ligne
job-secrets = Secrets
job-secret = { $name }, sur { $site }
job-approve = Autoriser
job-not-now = Pas maintenant
job-approved = { $count ->
        [0] Elle peut utiliser { $sites } sans vous le demander.
       *[other] Elle peut utiliser { $sites } et saisir { $secrets } sans vous le demander.
    }
job-unapproved = Une étape qui demande votre accord vous attendra.
job-allow = L’exécuter sans vous…
job-revoke = Retirer l’autorisation

## Refusals

job-no-prompt = Indiquez ce que la tâche doit faire.
job-too-long = Utilisez { $most } caractères au plus.
job-too-many = Il y a déjà { $most } tâches. Supprimez-en une d’abord.
job-no-workflow = Ce scénario n’est plus enregistré. Choisissez-en un autre.
job-no-parameter = Le scénario n’a pas de paramètre nommé { $name }.
job-address-wrong = Indiquez une adresse web, par exemple https://example.org.
job-site-blocked = { $site } est bloqué dans les paramètres.
job-time-wrong = Indiquez une heure, par exemple 09:00.
job-date-wrong = Indiquez un moment à venir, dans un an au plus.
job-interval-wrong = Indiquez un nombre entier, pour un intervalle d’une minute à un an.
job-days-wrong = Choisissez au moins un jour de la semaine.
job-day-wrong = Indiquez un jour de 1 à 31.
job-sites-wrong = Indiquez de 1 à { $most } sites.
job-no-secret = Plus aucun secret ne s’appelle { $name }.
job-changed = La tâche a changé entre-temps. Relisez-la avant de l’autoriser.
job-at-cap = Les exécutions de cette tâche ont atteint le plafond de dépenses en une journée : celle-ci vous attend.
job-gone = Cette tâche a été supprimée.
job-busy = La dernière exécution de la tâche est encore en cours.
job-not-loaded = { $url } ne s’est pas chargé. Vérifiez la connexion, puis relancez la tâche.
