// Each original text, then its refreshed wording (null where it stays) and its German.
const TEXTS = {
  "Projects": ["Apps", "Projekte"], "Project": ["App", "Projekt"],
  "API tokens": ["Access tokens", "API-Token"], "API token": ["Access token", "API-Token"],
  "Team": ["People", "Team"], "Member": ["Teammate", "Mitglied"],
  "Overview": ["Summary", "Übersicht"], "Settings": [null, "Einstellungen"],
  "Environment variables": ["Config vars", "Umgebungsvariablen"], "Domains": ["Custom domains", "Domains"],
  "New": ["Add new", "Neu"], "Sign out": ["Log out", "Abmelden"],
  "Create project": ["New app", "Projekt erstellen"], "Add variable": ["New config var", "Variable hinzufügen"],
  "Add domain": ["Connect domain", "Domain hinzufügen"], "Create token": ["Generate new token", "Token erstellen"],
  "Invite member": ["Invite people", "Mitglied einladen"], "Import .env": [null, ".env importieren"],
  "Edit variable": ["Edit config var", "Variable bearbeiten"],
  "Key": ["Name", "Schlüssel"], "Value": [null, "Wert"], "Environment": ["Applies to", "Umgebung"],
  "Scope": ["Permissions", "Berechtigung"], "Expires in": ["Valid for", "Läuft ab in"],
  "Role": ["Access level", "Rolle"], "Owner": ["Created by", "Besitzer"], "Email": [null, "E-Mail"],
  "Actions": [null, "Aktionen"], "Save": ["Save changes", "Speichern"], "Create": ["Generate", "Erstellen"],
  "Cancel": ["Never mind", "Abbrechen"], "Edit": [null, "Bearbeiten"], "Delete": [null, "Löschen"],
  "Remove": ["Disconnect", "Entfernen"], "Remove from team": [null, "Aus dem Team entfernen"],
  "Verify": ["Check DNS", "Prüfen"], "Revoke": ["Revoke access", "Widerrufen"], "Invite": [null, "Einladen"],
  "Pause project": ["Pause app", "Projekt pausieren"], "Resume project": ["Resume app", "Projekt fortsetzen"],
  "A paused project serves no traffic.": ["A paused app serves no traffic.", "Ein pausiertes Projekt ist nicht erreichbar."],
  "This cannot be undone.": ["You can't undo this.", "Dies kann nicht rückgängig gemacht werden."],
  "Changes saved": ["All set", "Änderungen gespeichert"], "Running": ["Live", "Läuft"], "Paused": [null, "Pausiert"],
  "Verified": [null, "Bestätigt"], "Pending": [null, "Ausstehend"], "Active": [null, "Aktiv"], "Revoked": [null, "Widerrufen"],
};

export const t = (text) => TEXTS[text]?.[["refresh", "german"].indexOf(design.words)] ?? text;
