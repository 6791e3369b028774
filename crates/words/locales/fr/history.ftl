## History

history = Historique
history-back = Retour à la conversation
history-search = Rechercher une conversation
history-empty = Aucune conversation pour l’instant. Elles seront conservées ici, uniquement dans ce navigateur.
history-none = Aucune conversation ne contient ces mots.
history-more = Afficher plus
history-unfinished = Non terminée
history-open = Ouvrir ici
history-details = Détails de « { $title } »
history-name = Nom
history-rename = Renommer
history-export = Exporter
history-export-traces = Exporter les étapes
history-delete = Supprimer
history-delete-sure = Supprimer cette conversation et ses fichiers ? Si une exécution y est en cours, elle sera arrêtée.
history-delete-all = Tout supprimer
history-delete-all-sure = Supprimer toutes les conversations et leurs fichiers ? Les exécutions en cours seront arrêtées.
history-delete-now = Supprimer définitivement
history-keep = Garder
run-continued = Suite
run-tokens = { $input } en entrée, { $output } en sortie

## In an exported file

export-you = Vous
export-file = Pièce jointe : { $name }
