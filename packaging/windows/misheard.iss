; Inno Setup 6: an installer for one user, which needs no administrator. build.py gives Version.

#define Window "{app}\misheard-window.exe"

[Setup]
AppId=org.misheard.Misheard
AppName=Misheard
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\Misheard
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={#Window}
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not be mixed with the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\..\dist\misheard\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Misheard"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\.misheard"; ValueType: string; ValueData: "Misheard.Study"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Misheard.Study"; ValueType: string; ValueData: "Misheard study"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Misheard.Study\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Misheard.Study\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "Start Misheard"; Flags: nowait postinstall skipifsilent
