## What the browser shows outside the panel. Stores take a description of 132 characters at most.

manifest-description = Un agent IA dans votre panneau latéral. Il lit et pilote les pages où vous êtes connecté, avec tout modèle, local ou hébergé.
manifest-open = Ouvrir Outrigger
menu-ask = Interroger Outrigger à ce sujet
banner = Outrigger travaille dans cet onglet
banner-stop = Arrêter
waiting = Outrigger vous attend
waiting-text = Ouvrez le panneau pour répondre.
crashed = Outrigger a redémarré à la suite d’un problème
crashed-text = Aucune donnée enregistrée n’a été perdue. Ouvrez le panneau pour continuer.
