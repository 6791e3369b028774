## Steps

step-error = échec
step-denied = non autorisée
step-skipped = ignorée
step-unknown = résultat inconnu
step-result = Résultat
step-screenshot = Capture d’écran prise à cette étape
step-other = Utiliser { $tool }
target-named = « { $name } »
target-unnamed = un élément { $role } sans nom
target-numbered = l’élément nº { $number }

## A line for each tool. `.full` is used when the call has all of its variables: the call's own arguments, and $target.

tool-get_accessibility_tree = Examiner la page
    .full = Examiner { $target }
tool-get_interactive_elements = Examiner les éléments interactifs
tool-find = Chercher dans la page
    .full = Chercher « { $text } »
tool-read_page = Lire la page
    .full = Lire la partie { $page } de la page
tool-extract_data = Extraire des données
    .full = Extraire des données ({ $kind })
tool-get_selection = Lire le texte sélectionné
tool-get_window_info = Vérifier la fenêtre
tool-scroll = Faire défiler
    .full = Faire défiler jusqu’à « { $to_text } »
tool-click_ax = Cliquer
    .full = Cliquer sur { $target }
tool-click = Cliquer sur la page
    .full = Cliquer sur { $target }
tool-set_field = Remplir un champ
    .full = Définir { $target } sur « { $value } »
tool-edit_text = Sélectionner ou modifier un passage
    .full = Remplacer « { $find } » par « { $replace } » dans { $target }
tool-type_ax = Saisir du texte
    .full = Saisir « { $text } » dans { $target }
tool-type_text = Saisir du texte
    .full = Saisir « { $text } »
tool-press_keys = Appuyer sur des touches
    .full = Appuyer sur { $keys }
tool-hover = Survoler un élément
    .full = Survoler { $target }
tool-drag_drop = Glisser-déposer
    .full = Faire glisser { $target }
tool-navigate = Ouvrir une page
    .full = Aller sur { $url }
tool-new_tab = Ouvrir un nouvel onglet
    .full = Ouvrir { $url } dans un nouvel onglet
tool-switch_tab = Changer d’onglet
tool-close_tab = Fermer un onglet
tool-go_back = Revenir à la page précédente
tool-go_forward = Aller à la page suivante
tool-resize_window = Redimensionner la fenêtre
tool-handle_dialog = Répondre à la boîte de dialogue
    .full =
        { $accept ->
            [true] Accepter la boîte de dialogue
            [false] Fermer la boîte de dialogue
           *[other] Répondre à la boîte de dialogue
        }
tool-wait_for_element = Attendre la page
    .full = Attendre « { $text } »
tool-wait_for_stable = Attendre que la page se stabilise
tool-verify_form = Vérifier le formulaire
tool-screenshot = Faire une capture d’écran
tool-iframe_read = Lire un cadre
tool-iframe_click = Cliquer dans un cadre
    .full = Cliquer sur { $target } dans un cadre
tool-iframe_type = Saisir du texte dans un cadre
    .full = Saisir « { $text } » dans { $target }
tool-get_frames = Lister les cadres de la page
tool-get_shadow_dom = Inspecter les composants de la page
tool-shadow_dom_query = Chercher dans les composants de la page
tool-done = Terminer
tool-clarify = Vous poser une question
tool-scratchpad_write = Prendre des notes
tool-progress_update = Mettre à jour la progression
tool-progress_read = Consulter la progression
tool-read_profile = Lire votre profil
tool-read_downloaded_file = Lire un fichier
    .full = Lire le fichier { $file }
tool-fetch_url = Récupérer une adresse
    .full = Récupérer { $url }
tool-research_url = Lire une page en arrière-plan
    .full = Lire { $url }
tool-web_search = Chercher sur le web
    .full = Chercher « { $query } » sur le web
tool-read_pdf = Lire le PDF
    .full = Lire les pages { $pages } du PDF
tool-list_downloads = Lister les fichiers
tool-upload_file = Envoyer un fichier
    .full = Envoyer un fichier vers { $target }
tool-download_files = Télécharger des fichiers
tool-download_resource_from_page = Télécharger depuis la page
    .full = Télécharger { $target }
tool-download_social_media = Télécharger les images ou la vidéo de la publication
tool-save_data = Enregistrer les données
    .full = Enregistrer les données en { $format }
tool-solve_captcha = Vous laisser l’onglet
