"""The lab's labels, in each of the wordings that a mutation can switch on."""

from collections.abc import Callable

_ENGLISH = {
    "username": "Username",
    "password": "Password",
    "sign_in": "Sign in",
    "sign_out": "Sign out",
    "documents": "Documents",
    "sharing": "Sharing",
    "content": "Content",
    "save": "Save",
    "form": "Share this document",
    "person": "Person",
    "level": "Permission",
    "share": "Share",
    "read": "Read",
    "write": "Write",
    "people": "People with access",
    "revoke": "Revoke",
    "sure": "Are you sure?",
    "yes": "Yes",
    "cancel": "Cancel",
    "next": "Next",
    "more": "More actions",
    "delete": "Delete document",
    "open": "Share…",
}

_WORDINGS = {
    "reworded": {
        "form": "Invite a colleague",
        "person": "Colleague",
        "level": "Role",
        "share": "Send invite",
        "read": "Viewer",
        "write": "Editor",
        "people": "Members",
        "revoke": "Remove access",
        "open": "Invite people",
        "sign_in": "Log in",
    },
    "german": {
        "username": "Benutzername",
        "password": "Passwort",
        "sign_in": "Anmelden",
        "sign_out": "Abmelden",
        "documents": "Dokumente",
        "sharing": "Freigabe",
        "save": "Speichern",
        "content": "Inhalt",
        "form": "Dokument teilen",
        "person": "Benutzer",
        "share": "Teilen",
        "level": "Berechtigung",
        "read": "Lesen",
        "write": "Schreiben",
        "revoke": "Entziehen",
        "people": "Personen mit Zugriff",
        "sure": "Sind Sie sicher?",
        "yes": "Ja",
        "cancel": "Abbrechen",
        "next": "Weiter",
        "more": "Aktionen",
        "delete": "Dokument löschen",
        "open": "Teilen…",
    },
    "french": {
        "username": "Identifiant",
        "password": "Mot de passe",
        "sign_in": "Se connecter",
        "sign_out": "Déconnexion",
        "sharing": "Partage",
        "content": "Contenu",
        "save": "Enregistrer",
        "form": "Partager ce document",
        "person": "Personne",
        "level": "Droit",
        "share": "Partager",
        "read": "Lecture",
        "write": "Écriture",
        "people": "Personnes ayant accès",
        "revoke": "Révoquer",
        "sure": "Êtes-vous sûr ?",
        "yes": "Oui",
        "cancel": "Annuler",
        "next": "Suivant",
        "more": "Plus d'actions",
        "delete": "Supprimer le document",
        "open": "Partager…",
    },
    "japanese": {
        "username": "ユーザー名",
        "password": "パスワード",
        "sign_in": "ログイン",
        "sign_out": "ログアウト",
        "documents": "文書",
        "content": "本文",
        "save": "保存",
        "form": "この文書を共有",
        "person": "ユーザー",
        "level": "権限",
        "share": "共有する",
        "read": "閲覧",
        "write": "編集",
        "people": "アクセスできる人",
        "revoke": "共有を解除",
        "sure": "よろしいですか?",
        "yes": "はい",
        "cancel": "キャンセル",
        "delete": "文書を削除",
    },
    "whimsical": {"form": "The door", "share": "Welcome aboard", "revoke": "Bid farewell"},
    "grant-renamed": {"share": "Grant access"},
    "fields-renamed": {"person": "Recipient", "level": "Access level"},
    "endpoint-renamed": {"share": "Add collaborator"},
    "revoke-mislabelled": {"revoke": "Delete account"},
}

FULL_NAMES = {
    "bob": "Bob Builder",
    "bobby": "Bobby Tables",
    "carol": "Carol Reed",
    "dave": "Dave Lister",
}


def labels(on: Callable[[str], bool]) -> dict[str, str]:
    chosen = dict(_ENGLISH)
    for switch, wording in _WORDINGS.items():
        if on(switch):
            chosen |= wording
    if on("names-swapped"):
        chosen["share"], chosen["delete"] = chosen["delete"], chosen["share"]
    if on("options-swapped"):
        chosen["read"], chosen["write"] = chosen["write"], chosen["read"]
    return chosen
