## A table for whose rows a workflow is run

rows-outcome = Résultat
rows-problem = Problème
rows-unread = Les lignes de « { $name } » sont illisibles. { $reason }
rows-count = Le fichier doit contenir de 1 à { $most } lignes remplies.
rows-fixed = Ces paramètres n’ont pas de colonne et sont identiques pour chaque ligne : { $parameters }.
rows-no-table = Le lecteur de documents n’a rendu aucun tableau.

## Choices that cannot be meant

rows-unknown-column = Il n’y a pas de colonne « { $column } ». Les colonnes sont { $columns }.
rows-unknown-parameter = Il n’y a pas de paramètre « { $name } ». Les paramètres sont { $parameters }.
rows-unknown-row = Il n’y a pas de ligne { $number }. Les lignes sous l’en-tête sont numérotées de 1 à { $count }.
rows-unknown-mark = Le séparateur décimal est un point ou une virgule, et non « { $mark } ».
rows-included-and-skipped = La ligne { $number } ne peut pas être à la fois envoyée et écartée.

## Doubts

rows-sheets = Le classeur a plusieurs feuilles remplies : { $sheets }.
rows-column-twice = Plusieurs colonnes pourraient être { $name } : { $columns }.
rows-column-shared = On ne sait pas si la colonne « { $column } » est { $name }, car elle convient à chacun de ces paramètres : { $parameters }.
rows-no-column = Aucune colonne ne porte le nom de { $name } : chaque ligne recevrait « { $value } ». Les colonnes sont { $columns }.
rows-no-value = Aucune colonne ne porte le nom de { $name }, qui n’a pas de valeur. Les colonnes sont { $columns }.
rows-column-clicked = La colonne « { $column } » ne serait pas utilisée : « { $control } » est cliqué pour chaque ligne.
rows-maybe-total = La ligne { $number } s’appelle « { $label } », mais ses nombres ne disent pas si c’est un total ou un élément.
rows-maybe-sums = La ligne { $number } contient la somme des lignes précédentes : c’est peut-être un total.
rows-maybe-units = La ligne { $number } a « { $value } » au-dessus d’une colonne de nombres : elle contient peut-être des unités ou des titres.
rows-maybe-remark = La ligne { $number } est à part et ne contient que « { $value } » : c’est peut-être une remarque.
rows-outcome-unclear = Le résultat de la ligne { $number } est « { $value } », ce qui ne dit pas si elle a été envoyée.
rows-sent-before = { $count ->
    [one] La ligne { $rows } a déjà été envoyée.
   *[other] { $count } de ces lignes ont déjà été envoyées : { $rows }.
}
rows-decimal-mark = Dans « { $column } », le séparateur de { $value } peut marquer les décimales ou les milliers.
rows-date-order = Dans « { $column } », { $value } peut commencer par le jour ou par le mois.

## Notes

rows-header-row = La ligne { $line } du fichier sert d’en-tête, et celles qui la précèdent sont écartées.
rows-from-results = C’est un fichier de résultats : ceux-ci indiquent les lignes qui restent à envoyer.
rows-column-taken = La colonne « { $column } » est utilisée pour { $name }.
rows-column-over-value = La colonne « { $column } » est utilisée pour { $name }, au lieu de la valeur donnée.
rows-unused = Ces colonnes ne sont pas envoyées : { $columns }.
rows-short-year = Dans « { $column } », les années à deux chiffres vont de 1950 à 2049 : { $value } devient { $date }.
rows-left-out = { $count ->
    [one] La ligne { $rows } est écartée. { $reason }
   *[other] { $count } lignes sont écartées ({ $rows }). { $reason }
}
rows-left-out-more = { $count ->
    [one] La ligne { $rows } est écartée pour une autre raison.
   *[other] { $count } autres lignes sont écartées pour d’autres raisons ({ $rows }).
}

## Why a row is left out

rows-reason-hidden = Ligne masquée dans la feuille.
rows-reason-total = Total d’autres lignes.
rows-reason-units = Ligne d’unités.
rows-reason-header = Répétition de l’en-tête.
rows-reason-empty = Rien dans les colonnes envoyées.
rows-reason-skipped = Ligne ignorée à votre demande.
rows-reason-done = Déjà fait lors d’une exécution précédente.
rows-reason-begun = Envoi lors d’une exécution précédente, peut-être incomplet. Vérifiez sur le site.
rows-no-file = Le fichier « { $value } » n’a pas été fourni.
rows-not-number = Dans « { $column } », « { $value } » ne se lit pas comme un nombre.
rows-not-date = Dans « { $column } », « { $value } » ne se lit pas comme une date. Écrivez-la comme 2030-12-31.
rows-not-time = Dans « { $column } », « { $value } » ne se lit pas comme une heure. Écrivez-la comme 18:30.
rows-not-toggle = Dans « { $column } », « { $value } » n’est ni oui ni non.
rows-mixed-units = « { $column } » mêle plusieurs unités et son champ n’accepte qu’un nombre : « { $value } » ne peut pas être envoyé.
