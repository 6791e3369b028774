## Everywhere

product = Outrigger
dismiss = Fermer
copy = Copier
copy-done = Copié
copy-failed = Le navigateur n’a pas autorisé la copie
panel-crashed = Le panneau a rencontré un problème. Fermez-le, puis rouvrez-le ; votre conversation est conservée.
background-crashed = Outrigger a redémarré à la suite d’un problème. Aucune donnée enregistrée n’a été perdue : rouvrez une conversation pour la poursuivre.
port-lost = Outrigger a redémarré avant de pouvoir confirmer l’opération. Si elle n’a pas pris effet, réessayez.
run-lost-tab = Une exécution a été arrêtée, car son onglet a été fermé. Pour continuer, ouvrez la page et renvoyez la tâche.
port-unreachable = Reconnexion à Outrigger. Si cela dure, rechargez l’extension.
port-mismatch = Le panneau ne parvient pas à communiquer avec le reste de l’extension. Fermez-le, puis rouvrez-le. ({ $reason })
tab-lost = L’onglet de ce panneau est introuvable. Ouvrez le panneau depuis la barre d’outils. ({ $reason })

## Figures

between-items = {", "}
between-sentences = {" "}
decimal-mark = ,
dollars = { $amount } $
milliseconds = { $count } ms
seconds = { $count } s
minutes = { $minutes } min { $seconds } s
kilobytes = { $count } ko
megabytes = { $count } Mo

## An empty conversation

ideas = Que puis-je faire pour vous ici ?
ideas-unreadable = Les extensions ne peuvent pas lire cet onglet. Ouvrez une page web : Outrigger vous y suivra.
ideas-commands = Tapez / pour voir les commandes.
idea-summary = Résumer cette page
idea-table = Présenter l’essentiel dans un tableau
idea-form = Remplir ce formulaire avec…
idea-search = Rechercher sur ce site…

## The conversation

conversation = Conversation
new-conversation = Nouvelle conversation
show-earlier = Afficher les messages précédents
to-end = Aller au dernier message
you-said = Vous :
reasoning = Raisonnement
sent = Contenu envoyé
api-allowed = Les requêtes directes sont autorisées dans cette conversation
working = En cours
review = Bilan du planificateur
review-done = Le planificateur confirme le résultat
review-observation = Constat
review-obstacles = Obstacles
review-next = Prochaines étapes
tier-switch = Passer au niveau { $tier }
tier-switched = Niveau { $tier } activé
end-finished = Terminé
end-unsuccessful = La tâche n’a pas abouti
end-failed = Une erreur est survenue
end-stopped = Arrêté
end-step-limit = Limite d’étapes atteinte
end-interrupted = L’exécution a été interrompue
paused = En pause : vous avez la main
paused-text = Faites le nécessaire. Outrigger réexaminera la page à la reprise.
paused-cap = Plafond de dépenses atteint
paused-cap-text = Choisissez « Continuer » pour autoriser cette exécution à dépenser encore { $cap }.
paused-cap-lifted = Il n’y a plus de plafond : l’exécution peut continuer.
resume = Reprendre
continue = Continuer
retry = Réessayer
open-settings = Ouvrir les paramètres

## The message box

message = Message
message-ask = Posez une question sur cette page
message-act = Dites quoi faire sur cette page
message-dev = Qu’est-ce qui cloche ici ?
message-steer = Écrivez pour guider l’exécution
message-answer = Répondez à la question ci-dessus
mode = Mode
mode-ask = Lire
mode-ask-hint = Lit et répond, sans rien modifier
mode-act = Agir
mode-act-hint = Clique et saisit du texte, avec votre accord
mode-dev = Dev
mode-dev-hint = Agit et inspecte la structure de la page
mode-during-run = Le mode ne change pas en cours d’exécution. Arrêtez-la ou attendez qu’elle se termine.
model-first = Choisissez d’abord un modèle. Votre message est conservé.
send = Envoyer
stop = Arrêter (Échap)
pause = Mettre en pause et prendre la main
pausing = Pause après cette étape

## Cards

approval-read = Autoriser Outrigger à lire { $sites } ?
approval-read-allows = Il verra ce site comme vous, avec votre session, et enverra ce qu’il y lit à votre modèle.
approval-navigate = Autoriser Outrigger à ouvrir { $sites } ?
approval-navigate-allows = Il chargera et lira ce site en votre nom, avec votre session.
approval-act = Autoriser Outrigger à agir sur { $sites } ?
approval-act-allows = Il pourra y cliquer, saisir du texte et enregistrer des modifications en votre nom. Il demandera toujours avant toute action irréversible.
approval-operate-allows = Il pourra aussi y cliquer et saisir du texte en votre nom.
approval-change = Enregistrer cette modification sur { $sites } ?
approval-change-allows = Cela peut modifier les données du site.
approval-pay = Payer ou commander sur { $sites } ?
approval-delete = Supprimer ceci sur { $sites } ?
approval-send = Envoyer ceci sur { $sites } ?
approval-publish = Modifier ce qui est publié sur { $sites } ?
approval-merge = Fusionner ceci sur { $sites } ?
approval-invite = Inviter quelqu’un sur { $sites } ?
approval-block = Bloquer quelqu’un sur { $sites } ?
approval-credentials = Modifier des identifiants ou des moyens de récupération sur { $sites } ?
approval-permissions = Modifier des droits d’accès sur { $sites } ?
approval-held = La page attend pour envoyer une requête.
approval-held-after = La page attend pour envoyer une requête, après : { $step }
approval-deletes = Supprime
approval-request = Détails de la requête
approval-all-changes = Autoriser toutes les modifications ici pour cette tâche
approval-with-changes = Autoriser, avec les modifications de ce site pour cette tâche
approval-ask-before-changes = Autoriser, mais demander avant de modifier
request-denied = { $site } n’a pas reçu une requête que vous n’avez pas autorisée. La page peut l’afficher comme effectuée, ou réessayer. Outrigger la bloque jusqu’à ce que vous rechargiez ou quittiez la page. Un site qui fonctionne hors ligne peut l’envoyer ensuite.
request-after-run = Après la fin de la tâche, { $site } a tenté d’enregistrer quelque chose que vous n’aviez pas autorisé. Cela a été bloqué, quoi qu’affiche la page. Rechargez-la pour voir ce qui est enregistré.
cookies-declined = Le bandeau de cookies de { $site } a été refusé.
request-unsent = Chrome ne laisse pas Outrigger retenir les requêtes de cette page pour vous les soumettre, et l’une d’elles a donc été bloquée. Le cadre d’une autre extension dans la page peut en être la cause. L’étape peut être refaite, et vous sera alors soumise d’abord.
approval-fetch = Autoriser Outrigger à suivre des liens vers d’autres sites ?
approval-fetch-allows = Il les chargera tels qu’ils figurent sur la page, sans vos cookies.
approval-signed-in = Charger cette adresse sur { $sites } en votre nom ?
approval-signed-in-allows = Le modèle l’a écrite lui-même. Charger une adresse avec votre session peut modifier votre compte.
approval-disclose = Envoyer ce texte à { $sites } ?
approval-disclose-allows = Le modèle l’a rédigé après avoir lu { $sources } : vérifiez qu’il ne divulgue rien.
approval-secret = Saisir votre secret sur { $sites } ?
approval-upload = Téléverser sur { $sites } ?
approval-script = Exécuter ce code sur { $sites } ?
approval-irreversible = Confirmer cette action sur { $sites } ?
approval-irreversible-allows = Cette action est peut-être irréversible.
approval-remember = Mémoriser ceci pour les prochaines exécutions ?
approval-steps = Étapes à autoriser
approval-ticked = Autoriser la sélection
approval-schedule = Exécuter ceci plus tard ?
approval-keep = Autoriser
approval-once = Autoriser une fois
source-profile = votre profil
source-memory = vos notes en mémoire
source-skills = vos propres compétences
approval-next = Ensuite : { $step }
approval-task = Autoriser pour la tâche
approval-always = Toujours autoriser
approval-deny = Refuser
decided-once = Vous avez autorisé cette action sur { $sites }
decided-task = Vous avez autorisé { $sites } pour cette tâche
decided-always = Vous avez autorisé { $sites } de façon permanente
decided-deny = Vous avez refusé pour { $sites }
question-answer = Votre réponse
question-other = Ou une autre réponse
question-send = Répondre
plan-title = Suivre ce plan ?
plan-goal = Objectif
plan-steps = Étapes, une par ligne
plan-approve = Approuver
plan-edit = Modifier
plan-preview = Terminé
plan-reject = Rejeter
plan-approved = Plan approuvé
plan-rejected = Vous avez rejeté le plan

## Progress and the meter

progress-done =
    { $done ->
        [one] { $done } terminé sur { $total }
       *[other] { $done } terminés sur { $total }
    }
progress-skipped =
    { $count ->
        [one] { $count } ignoré
       *[other] { $count } ignorés
    }
progress-failed = { $count } en échec
meter-context-share = contexte { $percent } %
meter-tokens = { $tokens } tokens
meter-cost-unknown = coût inconnu
meter-context = Contexte utilisé
meter-context-of = { $used } sur { $window }
meter-input = Tokens en entrée
meter-cached = Lus depuis le cache
meter-cached-share = { $tokens } ({ $percent } %)
meter-output = Tokens en sortie
meter-cost = Coût
meter-at-least = au moins { $cost }
meter-unknown = inconnu

## Attached files

file-screenshot = Capture d’écran
file-selection = Texte sélectionné
source-files = vos pièces jointes
attach = Joindre des fichiers
file-remove = Retirer { $name }
file-save = Enregistrer { $name }

## Editing and favourites

edit = Modifier et renvoyer
editing = La conversation reprendra à partir de ce message. L’original reste dans l’Historique, et rien de ce qui a été fait sur une page n’est annulé.
editing-cancel = Envoyer comme nouveau message
favourites = Favoris
favourites-none = Aucun favori pour l’instant. Cliquez sur l’étoile sous l’un de vos messages.
favourite-save = Ajouter aux favoris
favourite-add = Ajouter mon brouillon
favourite-remove = Retirer ce favori
verbose = Afficher le JSON complet

## Dictation

dictate = Dicter
dictate-finish = Enregistrement en cours. Terminer et transcrire
dictate-waiting = Veuillez patienter
dictate-again = Relancer la transcription
dictate-discard = Supprimer l’enregistrement
dictate-silence = Aucune parole détectée. Vérifiez votre micro et réessayez.
microphone-asking = Autorisez le micro quand le navigateur vous le demande, afin de pouvoir dicter dans le panneau.
microphone-allowed = Le micro est autorisé. Fermez cet onglet et cliquez de nouveau sur « Dicter ».
microphone-denied = Le micro est bloqué. Autorisez-le depuis l’icône de la barre d’adresse ou dans les réglages de confidentialité de votre système, puis actualisez cet onglet.
microphone-failed = Impossible d’utiliser le micro. Vérifiez qu’il est bien branché. ({ $reason })

## Files that runs save and upload, and what they hand over

ideas-file = Cet onglet affiche un fichier de votre ordinateur, qu’Outrigger ne peut pas lire ainsi. Joignez-le à votre message.
ideas-file-attach = Joindre le fichier
file-saved = Dans vos téléchargements
collecting-rows = Collecte des lignes : { $rows } pour l’instant
collecting-pages = Collecte des lignes : { $rows } pour l’instant, page { $page }
partial = Peut-être incomplet. { $reasons }
partial-stated = Il contient { $rows } des { $total } lignes annoncées par la page.
partial-earlier-pages = Les pages précédentes n’ont pas été lues.
partial-more-pages = D’autres lignes suivent sur le site.
partial-page-not-read = La lecture s’est arrêtée à la page { $page }.
partial-not-drawn = La page n’a pas affiché certaines lignes ou colonnes.
partial-in-background = Il se peut que la page ne charge d’autres lignes que si son onglet est au premier plan.
partial-reordered = Le site a affiché certaines lignes sur deux pages, donc d’autres peuvent manquer.
partial-too-long = Le tableau est trop long pour être lu en une fois.
partial-shortened =
    { $cells ->
        [one] La page a tronqué une cellule.
       *[other] La page a tronqué { $cells } cellules.
    }
upload-file = Fichier
upload-from = Provenance
reading-part = Lecture de la partie { $part } sur { $parts }
reader = Lecture d’une partie
hand-over-widget = La page demande qu’une personne passe sa vérification { $name }. Faites-le dans l’onglet, et la tâche reprendra d’elle-même.
hand-over-picture = La page demande qu’une personne résolve son test visuel. Résolvez-le et validez dans l’onglet, et la tâche reprendra d’elle-même.
hand-over-code = La page demande un code à usage unique. Saisissez-le dans l’onglet, pas ici, et la tâche reprendra d’elle-même.
hand-over-sign-in = La page vous demande de vous connecter. Faites-le dans l’onglet, et la tâche reprendra d’elle-même.
hand-over-prompt = { $host } vous demande de vous connecter. Répondez à l’invite du navigateur dans l’onglet, pas ici, et la tâche reprendra d’elle-même.
hand-over-proxy = Votre proxy vous demande de vous connecter. Répondez à l’invite du navigateur dans l’onglet, pas ici, et la tâche reprendra d’elle-même.
hand-over-print = La page a ouvert la boîte de dialogue d’impression. Imprimez ou annulez dans l’onglet, et la tâche reprendra d’elle-même.
hand-over-window = La page a besoin d’une nouvelle fenêtre, que le navigateur n’ouvre que si vous cliquez vous-même. Cliquez sur « { $control } » dans l’onglet, et la tâche reprendra d’elle-même.
hand-over-window-unnamed = La page a besoin d’une nouvelle fenêtre, que le navigateur n’ouvre que si vous cliquez vous-même. Cliquez dans l’onglet sur ce qui l’ouvre, et la tâche reprendra d’elle-même.
hand-over-done = C’est fait, continuer
