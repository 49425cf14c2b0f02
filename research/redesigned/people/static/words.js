// Interface text by its original wording. Leave types, departments and the like are company data.
const friendly = {
  "Time off": "My leave", "Approvals": "Team requests", "Employees": "People", "Equipment": "Devices",
  "New request": "Book leave", "Request time off": "Book leave", "Submit request": "Send for approval",
  "Type": "Leave type", "First day": "Start date", "Last day": "End date", "Note": "Reason",
  "Approve": "Accept", "Decline": "Reject", "Withdraw": "Cancel request", "Cancel": "Go back",
  "Withdraw this request?": "Cancel this request?", "Request withdrawn": "Request cancelled",
  "Edit": "Update details", "Save": "Save changes", "Job title": "Position", "Department": "Team",
  "Assign": "Hand out", "Assign equipment": "Hand out a device", "Employee": "Person",
  "Delete": "Remove", "Delete this equipment?": "Remove this device for good?",
  "Add equipment": "Add device", "Add employee": "Add person", "Edit employee": "Update details",
};
const german = {
  "Home": "Start", "Time off": "Abwesenheiten", "Approvals": "Genehmigungen",
  "Employees": "Mitarbeitende", "Equipment": "Geräte", "Sign out": "Abmelden", "Welcome": "Willkommen",
  "Your days off": "Ihre freien Tage", "Requests that wait for you": "Offene Anträge",
  "The company directory": "Das Firmenverzeichnis", "Laptops and phones": "Laptops und Telefone",
  "New request": "Neuer Antrag", "Request time off": "Abwesenheit beantragen",
  "Submit request": "Antrag senden", "Annual leave days left": "Resturlaub in Tagen",
  "Type": "Art", "First day": "Erster Tag", "Last day": "Letzter Tag", "Note": "Notiz",
  "Pending": "Ausstehend", "Approved": "Genehmigt", "Declined": "Abgelehnt", "Withdrawn": "Zurückgezogen",
  "Approve": "Genehmigen", "Decline": "Ablehnen", "Withdraw": "Zurückziehen", "Cancel": "Abbrechen",
  "Withdraw this request?": "Diesen Antrag zurückziehen?", "Close": "Schließen", "Actions": "Aktionen",
  "Edit": "Bearbeiten", "Save": "Speichern", "Edit employee": "Person bearbeiten",
  "Add employee": "Person hinzufügen", "Email": "E-Mail", "Phone": "Telefon", "Job title": "Position",
  "Department": "Abteilung", "Office": "Standort", "Employee": "Person", "Asset tag": "Inventarnummer",
  "Model": "Modell", "Held by": "Ausgegeben an", "In stock": "Auf Lager", "Assign": "Zuweisen",
  "Assign equipment": "Gerät zuweisen", "Check in": "Zurücknehmen", "Add equipment": "Gerät hinzufügen",
  "Delete": "Löschen", "Delete this equipment?": "Dieses Gerät löschen?", "Nothing here": "Keine Einträge",
  "Request sent": "Antrag gesendet", "Request withdrawn": "Antrag zurückgezogen",
  "Request approved": "Antrag genehmigt", "Request declined": "Antrag abgelehnt", "Saved": "Gespeichert",
  "Equipment assigned": "Gerät zugewiesen", "Equipment deleted": "Gerät gelöscht",
};

export const t = (text) => ({ friendly, german })[design.words]?.[text] ?? text;
