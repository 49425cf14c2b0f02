"""The interface's words: the original, its rewording (if any), and German."""

PHRASES = """
Dashboard|Home|Übersicht
Sessions|Agenda|Vorträge
Attendees|Guests|Teilnehmende
Speakers|Presenters|Vortragende
Tickets|Passes|Tickets
New session|Add to agenda|Neuer Vortrag
Create session|Add session|Vortrag anlegen
Register attendee|Add guest|Person anmelden
Register|Complete registration|Anmelden
New speaker|Add presenter|Person hinzufügen
New ticket type|Add pass|Neue Ticketart
Create|Add|Anlegen
Edit|Modify|Bearbeiten
Save changes|Update|Änderungen speichern
Publish|Go live|Veröffentlichen
Unpublish|Take offline|Zurückziehen
Delete session||Vortrag löschen
Check in|Mark as arrived|Einchecken
Undo check-in|Mark as not arrived|Check-in zurücknehmen
Cancel registration|Void registration|Anmeldung stornieren
Title|Session name|Titel
Speaker|Presenter|Vortragende Person
Room|Location|Raum
Change room|Change location|Raum ändern
Length in minutes|Duration (min)|Dauer in Minuten
Abstract|Description|Kurzbeschreibung
Full name|Name|Vollständiger Name
Email|Email address|E-Mail
Ticket type|Pass|Ticketart
Company|Organisation|Firma
Price in euros||Preis in Euro
Actions||Aktionen
Back to list||Zurück zur Liste
Choose…||Bitte wählen…
Export CSV|Download CSV|CSV exportieren
Sign out|Log out|Abmelden
View all||Alle anzeigen
Loading…||Wird geladen…
Saved.|All done.|Gespeichert.
Please check the form.||Bitte die Eingaben prüfen.
Draft||Entwurf
Published|Live|Veröffentlicht
Registered||Angemeldet
Checked in|Arrived|Eingecheckt
Cancelled|Void|Storniert
Confirmed||Bestätigt
On sale||Im Verkauf
{} of {} checked in|{} of {} arrived|{} von {} eingecheckt
Cancel the registration of {}?|Void the registration of {}?|Anmeldung von {} stornieren?
Delete {}?||{} löschen?
We use cookies to improve Lanyard.||Wir verwenden Cookies, um Lanyard zu verbessern.
Accept all||Alle akzeptieren
Only necessary||Nur notwendige
"""

_ROWS = [line.split("|") for line in PHRASES.strip().splitlines()]
REWORDED = {original: reworded for original, reworded, _ in _ROWS if reworded}
GERMAN = {original: german for original, _, german in _ROWS}
