## The offer to keep a password as a secret

offer-title = Garder ce mot de passe comme secret ?
offer-text = Le modèle n’en verra que le nom, et il ne sera saisi que sur ce site. Laissé dans le texte, il est enregistré et envoyé au modèle.
offer-password = Mot de passe
offer-keep = Garder comme secret
offer-decline = Le laisser dans le texte
offer-back = Revenir au texte

## Private windows

private-window = Fenêtre privée : cette conversation n’est pas enregistrée
