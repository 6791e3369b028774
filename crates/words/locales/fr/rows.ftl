## A table for whose rows a workflow is run

rows-outcome = Résultat
rows-problem = Problème
rows-unread = Les lignes de « { $name } » sont illisibles. { $reason }
rows-column-twice = Plusieurs colonnes pourraient être { $name }. Renommez-les toutes sauf une.
rows-no-columns = Aucune colonne ne porte le nom d’un paramètre. Les colonnes sont { $columns }, et les paramètres { $parameters }.
rows-count = Le fichier doit contenir de 1 à { $most } lignes remplies.
rows-fixed = Ces paramètres n’ont pas de colonne et sont identiques pour chaque ligne : { $parameters }.
rows-resumed = Ces lignes ont déjà été commencées : l’exécution reprend avec celles qui restent. Une nouvelle conversation repartirait de la première.
rows-no-table = Le lecteur de documents n’a rendu aucun tableau.
