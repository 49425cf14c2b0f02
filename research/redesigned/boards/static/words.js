// The variant's design switches, and its wording. The original English is the key.
export const design = JSON.parse(document.getElementById("design").textContent);

const refreshed = {
  Tasks: "Work items", Members: "People", "New task": "Add work item", "Create task": "Add",
  Title: "Summary", Description: "Details", Assignee: "Assigned to", "Mark done": "Complete",
  "Invite member": "Add people", "Email address": "Work email", "Send invite": "Invite",
  Role: "Access level", Remove: "Revoke access", "Remove member": "Yes, revoke access",
  "Remove {}?": "Revoke access for {}?", Cancel: "Never mind", "Search tasks": "Filter work items",
  "Search members": "Filter people", "Task created": "Work item added",
};

const german = {
  Tasks: "Aufgaben", Projects: "Projekte", Members: "Mitglieder", Settings: "Einstellungen",
  "New task": "Neue Aufgabe", "Create task": "Aufgabe erstellen", Title: "Titel",
  Description: "Beschreibung", Project: "Projekt", Priority: "Priorität", Assignee: "Zuständig",
  "Mark done": "Als erledigt markieren", Reopen: "Wieder öffnen", Duplicate: "Duplizieren",
  Delete: "Löschen", "Delete {}?": "{} löschen?", "Open menu": "Menü öffnen", Actions: "Aktionen",
  "Invite member": "Mitglied einladen", "Email address": "E-Mail-Adresse", Email: "E-Mail",
  "Send invite": "Einladung senden", Role: "Rolle", Remove: "Entfernen", Cancel: "Abbrechen",
  "Remove member": "Mitglied entfernen", "Remove {}?": "{} entfernen?", Close: "Schließen",
  "They will lose access to all projects.": "Der Zugriff auf alle Projekte geht verloren.",
  "This cannot be undone.": "Das lässt sich nicht rückgängig machen.", "Select…": "Auswählen…",
  "Pending invitations": "Offene Einladungen", "Cancel invitation": "Einladung zurückziehen",
  "Search tasks": "Aufgaben suchen", "Search members": "Mitglieder suchen", "Sign out": "Abmelden",
  "Search projects": "Projekte suchen", "New project": "Neues Projekt", Create: "Erstellen",
  "Create project": "Projekt erstellen", "Task created": "Aufgabe erstellt", Saved: "Gespeichert",
  "Invitation sent": "Einladung gesendet", "Member removed": "Mitglied entfernt",
  "{} is required.": "{} ist erforderlich.", "Something went wrong": "Etwas ist schiefgelaufen",
  Low: "Niedrig", Medium: "Mittel", High: "Hoch", Urgent: "Dringend", Todo: "Offen",
  "In progress": "In Arbeit", Done: "Erledigt", Unassigned: "Nicht zugewiesen",
  Owner: "Inhaber", Member: "Mitglied", Viewer: "Betrachter",
};

const words = { refreshed, german }[design.words] ?? {};
export const t = (text, value = "{}") => (words[text] ?? text).replace("{}", value);
