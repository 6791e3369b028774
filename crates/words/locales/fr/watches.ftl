command-watch = Surveiller une valeur, des mots ou un tableau de cette page
watch-new = Surveiller cette page
watch-words = Un nombre ou des mots de la page
watch-find = Chercher
watch-subject = Que surveiller
watch-choice-value = { $text } ({ $near })
watch-choice-text = Si la page dit « { $text } »
watch-choice-table = { $count ->
    [one] Le tableau de { $count } ligne : { $columns }
   *[other] Le tableau de { $count } lignes : { $columns }
}
watch-when = Me prévenir quand
watch-when-changes = Cela change
watch-when-below = Cela passe sous
watch-when-above = Cela dépasse
watch-when-appears = Les mots y sont
watch-when-disappears = Les mots n’y sont plus
watch-limit = Seuil
watch-columns = Me prévenir quand ces colonnes changent
watch-then = Puis lancer
watch-only-notify = Rien
watch-about = Vous prévient quand : { $when }
watch-checked = { $text } ({ $date })
watch-history = Ce qui a été trouvé
watch-rows = { $count ->
    [one] { $count } ligne
   *[other] { $count } lignes
}
watch-is-shown = La page dit « { $text } ».
watch-is-absent = La page ne dit pas « { $text } ».
watch-is-below = { $text }, soit moins de { $limit }
watch-is-above = { $text }, soit plus de { $limit }
watch-row-added = Nouveau : { $row }
watch-row-changed = Modifié : { $row }
watch-row-removed = Disparu : { $row }
watch-more-rows = { $count ->
    [one] { $count } autre ligne diffère.
   *[other] { $count } autres lignes diffèrent.
}
watch-signed-out = Votre session est fermée. Reconnectez-vous, et la surveillance reprendra.
watch-missing = L’élément surveillé n’est plus sur la page.
watch-several = La page a maintenant plusieurs valeurs à cet endroit. Modifiez la surveillance pour en choisir une.
watch-too-many-rows = Le tableau a plus de { $most } lignes. Surveillez-en un filtré.
watch-no-number = La page dit maintenant « { $text } », ce qui n’est pas un nombre.
watch-unreachable = La page ne s’est pas chargée.
watch-refused = Le site a répondu par l’erreur { $status }.
watch-moved = La page mène maintenant à { $site }. Votre session est peut-être fermée.
watch-blocked = Son site est bloqué dans les paramètres.
watch-nothing = Saisissez un nombre ou des mots tels que la page les montre, ou sélectionnez-les. Appuyez ensuite sur Chercher.
watch-no-page = Ouvrez la page web à surveiller.
watch-private = Une page d’une fenêtre privée ne peut pas être surveillée.
watch-unread = La page ne peut pas être lue : { $reason }
watch-limit-wrong = Donnez le seuil sous forme de nombre.
watch-columns-wrong = Cochez au moins une colonne.
watch-trigger-wrong = Cela ne peut pas arriver à l’élément surveillé. Choisissez autre chose.
watch-has-secret = L’adresse de la page, ou l’élément à surveiller, contient un de vos secrets. Choisissez autre chose.
