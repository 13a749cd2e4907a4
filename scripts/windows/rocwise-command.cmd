@echo off
rem With arguments, runs the command. With none, opens a prompt at which `rocwise` is known.
setlocal DisableDelayedExpansion
if not exist "%~dp0python\python.exe" goto unextracted
if "%~1"=="" goto prompt
"%~dp0bin\rocwise.exe" %*
exit /b %errorlevel%

:prompt
set "PATH=%~dp0bin;%PATH%"
title rocwise
echo Try: rocwise examples\breast_cancer.csv
echo Or:  rocwise --help
echo      rocwise --help --lang ja
"%ComSpec%" /k
exit /b 0

:unextracted
chcp 65001 >nul
echo rocwise cannot start from inside the zip file, or apart from its folder.
echo Right-click rocwise-windows.zip, choose "Extract All", and open this file in the new folder.
echo.
echo zip ファイルの中や、フォルダーの外からは起動できません。
echo rocwise-windows.zip を右クリックして「すべて展開」を選び、
echo できたフォルダーの中にあるこのファイルを開いてください。
pause
exit /b 2
