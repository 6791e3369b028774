## A request to a model that failed

model-said = { $text } Réponse reçue : { $said }
model-bad-settings = Les paramètres du modèle sont inutilisables. { $reason }
model-unreachable = Impossible de joindre le serveur de modèles à l’adresse { $server }. Vérifiez qu’il est démarré et que son adresse est correcte dans les Paramètres.
model-silent = Le serveur de modèles n’a rien envoyé pendant { $minutes } min. Vérifiez qu’il n’est pas bloqué, ou choisissez un modèle plus petit.
model-cut-short = La connexion a été coupée avant la fin de la réponse du modèle. Vérifiez le serveur ou le réseau, puis réessayez.
model-wrong-key = Le serveur de modèles a refusé la clé API. Vérifiez-la dans les Paramètres.
model-origin-refused = Le serveur de modèles refuse les extensions de navigateur (HTTP 403). Pour Ollama, définissez OLLAMA_ORIGINS=chrome-extension://*,moz-extension://* et redémarrez-le. Pour un autre serveur, autorisez ces origines (CORS) dans sa configuration.
model-forbidden = Le fournisseur a refusé l’accès. Vérifiez que votre clé et votre compte permettent d’utiliser ce modèle depuis un navigateur.
model-unknown = Le serveur n’a aucun modèle nommé « { $model } ». Installez-le ou choisissez-en un autre dans les Paramètres.
model-wrong-address = { $server } ne répond pas comme un serveur de modèles. Vérifiez l’adresse et le fournisseur dans les Paramètres.
model-quota-spent = Le quota ou le crédit du compte est épuisé. Rechargez-le ou choisissez un autre modèle dans les Paramètres.
model-rate-limited = La limite de requêtes du fournisseur est atteinte. Patientez un peu, puis réessayez.
model-server-failed = Le serveur de modèles a rencontré une erreur. Réessayez et, si le problème persiste, consultez son journal ou sa page d’état.
model-rejected = Le serveur de modèles a rejeté la requête. Vérifiez les paramètres du modèle ou choisissez-en un autre.
model-declined = Le fournisseur a refusé de répondre. Reformulez la tâche ou choisissez un autre modèle.
model-no-tool-call = Le modèle n’a pas appelé l’outil demandé. Choisissez un modèle qui suit mieux les instructions.
model-refused = Le modèle n’accepte pas { $what }. Réessayez sans, ou choisissez un autre modèle.
model-overflow = La requête est trop longue pour la fenêtre de contexte du modèle. Démarrez une nouvelle conversation ou agrandissez cette fenêtre.
model-endless = La réponse du modèle ne se terminait pas et a été interrompue à { $megabytes } Mo. Le modèle se répète peut-être : réessayez ou choisissez-en un autre.
retry-in = { $cause }. Nouvel essai dans { $seconds } s.
retry-rate-limited = La limite de requêtes du fournisseur est atteinte
retry-cut-short = La réponse a été interrompue
retry-unreachable = Le serveur de modèles n’a pas répondu
retry-busy = Le serveur de modèles est occupé ou en erreur

## What a model does without: the $what of model-refused and stepped-down

quirk-tools = les appels d’outils natifs
quirk-images = les images
quirk-one-image = les captures d’écran précédentes
quirk-response-format = les formats de réponse imposés
quirk-parameter = le paramètre { $name }
quirk-turns = les messages système ou hors alternance
quirk-responses = l’API Responses

## Settings that are refused

key-missing = { $provider } nécessite une clé API. Collez la vôtre ici.
key-shortened = Cette clé est abrégée, comme dans les tableaux de bord. Collez la clé entière ou créez-en une nouvelle.
key-space = La clé contient un espace ou un saut de ligne à la position { $place }. Copiez-la de nouveau chez votre fournisseur.
key-character = La clé contient un caractère non valide à la position { $place }. Copiez-la de nouveau chez votre fournisseur.
address-missing = Saisissez l’adresse du serveur, par exemple http://localhost:8080/v1 ou https://example.org/v1.
address-wrong = Ce n’est pas une adresse web. Saisissez par exemple http://localhost:8080/v1.
address-scheme = L’adresse doit commencer par http:// ou https://.
address-credentials = Les navigateurs refusent les adresses contenant un identifiant ou un mot de passe. Indiquez le secret dans le champ « Clé API ».
deployment-missing = Saisissez le nom du déploiement de votre modèle.
provider-unknown = Ce fournisseur n’existe pas. Choisissez parmi : { $known }.
account-missing = Saisissez votre ID de compte : les lettres et chiffres affichés dans le tableau de bord.
window-range = Saisissez une fenêtre de { $least } à { $most } tokens, ou laissez le champ vide pour la détecter automatiquement.
prices-negative = Saisissez des prix positifs ou nuls, en dollars américains par million de tokens.
settings-newer = Ces paramètres proviennent d’une version plus récente d’Outrigger. Mettez l’extension à jour pour les utiliser.
cap-zero = Le plafond de dépenses doit être supérieur à zéro. Laissez le champ vide pour ne pas en fixer.
secret-twice = Un autre secret porte déjà ce nom.
secret-name-wrong = Donnez-lui un nom court, composé de lettres et de chiffres, par exemple bank_password.
secret-site-wrong = Indiquez le site auquel il appartient, par exemple https://bank.example.
model-id-twice = Deux modèles ont l’identifiant « { $id } ».
role-unlisted = « { $id } » ne figure pas dans la liste des modèles. Choisissez-en un autre.
site-wrong = « { $typed } » n’est pas un site. Saisissez par exemple example.org.
out-of-range = { $what } doit se situer entre { $least } et { $most }.
range-step-limit = La limite d’étapes
range-review-every = Le nombre d’étapes entre deux bilans
range-profile = La longueur du profil
range-secrets = Le nombre de secrets
range-sites = Le nombre de sites
range-secret = La longueur d’un secret

## During a run

no-model = Aucun modèle n’est encore configuré. Ouvrez les Paramètres, choisissez un fournisseur et un modèle, puis réessayez.
not-local = Seuls les modèles locaux sont autorisés, et « { $model } » sur { $server } n’en est pas un. Choisissez-en un autre ou désactivez « Modèles locaux uniquement » dans les Paramètres.
no-vision = Aucun modèle acceptant les images n’est configuré. Choisissez-en un dans les Paramètres.
the-model = le modèle
reply-cut-off = La réponse a atteint la longueur maximale du modèle. Si cela se reproduit, agrandissez sa fenêtre de contexte dans les Paramètres.
price-unknown = Cette dépense est une estimation, car le prix ou la consommation d’un modèle est inconnu. Un prix inconnu compte pour { $input } $ par million de tokens en entrée et { $output } $ en sortie. Vous pouvez saisir les prix réels dans les Paramètres.
stepped-down = Comme { $model } n’accepte pas { $what }, Outrigger s’en passe désormais.
tier-needed = Ce modèle n’a pas accès à tous les outils. Le niveau { $tier } en offre davantage, ce qui peut aider.
tier-needed-for = Le modèle voulait utiliser { $tool }, disponible au niveau { $tier }.
tier-lowered = La fenêtre de contexte du modèle ne peut contenir que les outils du niveau { $tier }.
not-confirmed =
    Impossible de confirmer que la tâche est accomplie.

    { $review }

    Le pilote a indiqué : { $claim }
planner-failed = Le planificateur n’a pas pu vérifier cette exécution. { $reason }
planner-unreadable = Ses réponses ne respectaient pas le format JSON demandé. Choisissez un modèle plus performant.
tab-closed = L’onglet a été fermé. Rouvrez la page et envoyez la tâche depuis celle-ci.
page-unreadable = Le navigateur n’autorise pas les extensions à lire { $url }. Ouvrez d’abord une page web ordinaire.
link-local = { $url } mène à une adresse de liaison locale, où les machines du cloud gardent leurs identifiants. Outrigger ne la lit pas.
unusable-replies = Les { $count } dernières réponses du modèle étaient vides, tronquées ou contenaient des appels d’outils incorrects. Réessayez, ou choisissez un modèle plus performant ou un contexte plus grand dans les Paramètres.
looping = Le modèle répétait les mêmes étapes avec les mêmes résultats : l’exécution a été arrêtée. Donnez-lui une piste ou essayez un modèle plus performant.
window-too-small = La fenêtre de contexte du modèle ({ $window } tokens) est trop petite pour contenir les outils et une page. Portez-la à au moins 4 096 sur son serveur et dans les Paramètres.
too-long = Votre message et les notes de la tâche dépassent la fenêtre de contexte du modèle ({ $window } tokens). Envoyez un message plus court ou choisissez un contexte plus grand dans les Paramètres.
compacted = La fenêtre de contexte du modèle étant pleine, les étapes précédentes ont été résumées. La tâche et ses notes sont conservées.
recovered = Le navigateur a redémarré le processus d’arrière-plan de l’extension. L’exécution reprend là où elle en était.
approval-ended = L’autorisation permanente de cette exécution a pris fin. Elle vous demandera désormais votre accord.
interrupted = Le navigateur ou l’extension s’est arrêté pendant cette exécution. Aucune action déjà commencée ne sera répétée.
simulated-input = Le débogueur de Chrome n’est pas disponible dans cet onglet : les clics et les frappes sont donc simulés. Quelques sites les ignorent, et vous devrez répondre vous-même aux boîtes de dialogue de la page. C’est généralement dû au cadre d’une autre extension dans la page.
no-page-events = Outrigger ne peut pas suivre l’activité des pages ({ $reason }). Rechargez l’extension.

## Commands that are refused

port-command-wrong = La commande n’a pas été comprise : { $reason }.
nothing-to-continue = Il n’y a rien à poursuivre. Envoyez d’abord un message.
card-mismatch = Cette réponse correspond à un autre type de carte.
card-closed = Cette carte n’attend plus de réponse.
message-empty = Le message est vide. Écrivez ce que vous attendez d’Outrigger.
message-too-long = Le message dépasse 4 Mo. Envoyez-en un plus court.
sent-none = Aucune requête n’a précédé cette étape.
conversation-tabless = L’onglet de cette conversation a été fermé. Renvoyez la tâche depuis un onglet ouvert.
conversation-busy = Une exécution est en cours dans cette conversation ou dans cet onglet. Arrêtez-la d’abord ou rejoignez son onglet.
conversation-unknown = Cette conversation n’est pas enregistrée dans ce navigateur.
too-many-runs = { $count } exécutions sont déjà en cours, soit le maximum. Arrêtez-en une ou patientez.

## Storage. $what is one of the stored-… messages.

store-unavailable = Le stockage du navigateur a rencontré une erreur ({ $reason }). Libérez de l’espace disque, puis réessayez. Les données déjà enregistrées sont conservées.
store-newer = { $what } provient d’une version plus récente d’Outrigger et reste en l’état. Mettez l’extension à jour pour l’ouvrir.
store-damaged = { $what } contient des données endommagées ({ $reason }) et reste en l’état.
store-refused = une écriture a été refusée
store-missing = données introuvables
stored-conversation = Cette conversation
stored-settings = La configuration
stored-record = L’entrée « { $key } »
stored-file = Un fichier
stored-data = La base de données de l’extension

## Files, notes and history

file-empty = « { $name } » est vide ou est un dossier.
file-too-large = « { $name } » dépasse { $megabytes } Mo, la taille maximale d’un fichier.
file-needs-vision = Le modèle ne peut pas voir « { $name } ». Choisissez un modèle doté de la vision ou un descripteur dans les Paramètres, puis joignez de nouveau le fichier.
file-bad-image = Impossible d’ouvrir « { $name } » en tant qu’image.
file-garbled = Le fichier est arrivé incomplet. Réessayez.
too-many-files = Un message peut contenir { $count } fichiers au maximum.
note-too-long = Cette note est trop longue. Limitez-vous à un ou deux paragraphes, ou videz le bloc-notes s’il est plein.
nothing-to-compact = Il n’y a encore rien à résumer.
compacted-on-request = La conversation a été résumée pour le modèle. La tâche et ses notes sont conservées.
screenshot-busy = Une exécution est en cours dans cet onglet. Arrêtez-la ou patientez, puis faites la capture.
screenshot-blocked = { $site } est bloqué dans les Paramètres : aucune capture n’en est faite.
screenshot-failed = La capture d’écran a échoué. Actualisez la page et réessayez. ({ $reason })
dev-needs-tier = Le mode Dev nécessite le niveau Moyen ou Complet, or ce modèle est au niveau Compact : les petits modèles se perdent parmi les outils de ce mode.
dev-needs-window = Le mode Dev nécessite le niveau Moyen ou Complet, dont les outils ne tiennent pas dans la fenêtre de contexte de ce modèle. Agrandissez-la.
title-wrong = Donnez-lui un nom de 1 à { $most } caractères.
edit-no-task = Seul un message ayant lancé une tâche peut être modifié.
range-favourites = Le nombre de favoris
range-favourite = La longueur d’un favori

## Importing, signing in and dictating

import-wrong = Ce n’est pas un fichier de paramètres d’Outrigger ({ $reason }). Rien n’a été modifié.
import-not-text = ce n’est pas du texte
import-no-models = il ne contient pas de liste de modèles
sign-in-declined = La connexion n’a pas été menée à terme. Réessayez ou choisissez une autre méthode.
sign-in-failed = La connexion a échoué. Réessayez ou choisissez une autre méthode. ({ $reason })
transcriber-model-missing = Saisissez le nom du modèle de transcription, par exemple whisper-large-v3-turbo.
transcriber-missing = La dictée nécessite un serveur de transcription. Indiquez-en un dans les Paramètres, sous « Dictée ».
file-unreadable = « { $name } » est d’un type qui ne peut pas être lu, mais peut être envoyé. Enregistrez-le en PDF, DOCX, XLSX, PPTX, OpenDocument, CSV ou texte.
file-encrypted = « { $name } » est chiffré. Ouvrez-le avec son mot de passe, enregistrez une copie sans mot de passe et joignez-la.
file-too-much = « { $name } » contient trop de données pour être lu. Divisez-le et joignez la partie utile.
file-damaged = « { $name } » est endommagé ou incomplet et ne peut pas être lu. Enregistrez-le ou téléchargez-le à nouveau.
file-scanned = « { $name } » contient des pages numérisées qui n’ont pas été lues. Choisissez un modèle qui voit les images, ou un descripteur, et si cela ne suffit pas, joignez des images de ces pages.
search-url-wrong = Saisissez l’adresse d’un serveur SearXNG, ou celle d’une recherche avec { $mark } à la place des mots.
