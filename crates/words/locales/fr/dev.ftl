## Dev mode's steps

tool-read_page_source = Lire le code source de la page
tool-inspect_element_styles = Inspecter les styles d’un élément
    .full = Inspecter les styles : { $target }
tool-inspect_event_listeners = Inspecter les écouteurs d’un élément
    .full = Inspecter les écouteurs : { $target }
tool-highlight_element = Mettre un élément en évidence
    .full = Mettre en évidence { $target }
tool-read_console = Lire la console
tool-inspect_network_requests = Lister les requêtes de la page
    .full = Inspecter la requête { $id }
tool-inject_css = Ajouter du CSS
    .full = Ajouter le CSS « { $css } »
tool-remove_injected_css = Retirer le CSS ajouté
tool-patch_element = Retoucher un élément
    .full = Retoucher { $target }
tool-revert_patch = Annuler une retouche
tool-execute_js = Exécuter du code dans la page

## Its card

approval-script-allows = Cela peut faire tout ce que font les scripts de la page, en votre nom.

## The list of patches

patches = { $count ->
    [one] { $count } retouche sur cette page
   *[other] { $count } retouches sur cette page
}
patches-hint = Elles durent jusqu’au rechargement de la page.
patches-export = Exporter en CSS
patch-undo = Annuler
patch-undo-named = Annuler { $patch }
patch-beneath = Une retouche plus récente a modifié le même attribut de cet élément. Annulez-la d’abord.
patch-gone = La page n’a plus cette retouche, ou ne répond pas.
patch-in-markup = Dans le balisage de { $selector } :
