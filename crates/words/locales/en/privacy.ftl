## The offer to keep a password as a secret

offer-title = Keep this password as a secret?
offer-text = The model then sees only its name, and it is typed on this site alone. Left in the text, it is stored and sent to the model.
offer-password = Password
offer-keep = Keep as a secret
offer-decline = Leave it in the text
offer-back = Back to the text

## Private windows

private-window = Private window: this conversation is not stored
