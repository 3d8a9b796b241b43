; Installs Shears for one user, so that it needs no administrator. make.sh defines VERSION, WORK, NAME and ICON.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Shears"

Name "Shears"
BrandingText "Shears ${VERSION}"
OutFile "${WORK}/${NAME}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Shears"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\shears.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString FileKind ${LANG_ENGLISH} "Model"
LangString FileKind ${LANG_SIMPCHINESE} "模型"
LangString CloseFirst ${LANG_ENGLISH} "Shears is running. Close it, and then try again."
LangString CloseFirst ${LANG_SIMPCHINESE} "Shears 正在运行。请先将其关闭，然后重试。"

; A program that runs cannot be opened for writing, and half of its files could be neither replaced nor removed.
!macro StopIfRunning PROGRAM
    ${If} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${If} ${Errors}
            MessageBox MB_ICONSTOP "$(CloseFirst)" /SD IDOK
            Abort
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

; Shears is offered under "Open with", and becomes the usual program only for a type that has none.
!macro Offer EXTENSION
    WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Shears.Model" ""
!macroend

!macro Claim EXTENSION
    !insertmacro Offer ${EXTENSION}
    ReadRegStr $0 HKCR "${EXTENSION}" ""
    ${If} $0 == ""
        WriteRegStr HKCU "${CLASSES}\${EXTENSION}" "" "Shears.Model"
    ${EndIf}
!macroend

!macro Release EXTENSION
    DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Shears.Model"
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
    ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
    ${If} $0 == "Shears.Model"
        DeleteRegValue HKCU "${CLASSES}\${EXTENSION}" ""
    ${EndIf}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

!macro TellExplorer
    !define /ifndef SHCNE_ASSOCCHANGED 0x08000000
    System::Call "shell32::SHChangeNotify(i ${SHCNE_ASSOCCHANGED}, i 0, p 0, p 0)"
!macroend

Section
    !insertmacro StopIfRunning shears.exe
    !insertmacro StopIfRunning shears-cli.exe
    SetOutPath "$INSTDIR"
    File /r "${WORK}/${NAME}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ; The shortcut starts Shears in this folder, so a name that is typed without one is saved there.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Shears.lnk" "$INSTDIR\shears.exe"

    WriteRegStr HKCU "${CLASSES}\Shears.Model" "" "$(FileKind)"
    WriteRegStr HKCU "${CLASSES}\Shears.Model\DefaultIcon" "" '"$INSTDIR\shears.exe",0'
    WriteRegStr HKCU "${CLASSES}\Shears.Model\shell\open\command" "" '"$INSTDIR\shears.exe" "%1"'
    !insertmacro Claim .pdmodel
    !insertmacro Claim .pdiparams
    !insertmacro Claim .onnx
    !insertmacro Offer .json
    !insertmacro TellExplorer

    WriteRegStr HKCU "${UNINSTALL}" DisplayName "Shears"
    WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\shears.exe"
    WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro StopIfRunning shears.exe
    !insertmacro StopIfRunning shears-cli.exe
    !include "${WORK}/removals.nsh"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Shears.lnk"

    !insertmacro Release .pdmodel
    !insertmacro Release .pdiparams
    !insertmacro Release .onnx
    !insertmacro Release .json
    DeleteRegKey HKCU "${CLASSES}\Shears.Model"
    DeleteRegKey HKCU "${UNINSTALL}"
    !insertmacro TellExplorer
SectionEnd
