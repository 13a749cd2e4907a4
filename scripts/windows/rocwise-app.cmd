@echo off
rem Starts the app. Paths stay in quotes and out of ( ) blocks, so any folder's name will do.
setlocal DisableDelayedExpansion
title rocwise
if not exist "%~dp0python\python.exe" goto unextracted
"%~dp0python\python.exe" -I -m rocwise app %*
set code=%errorlevel%
rem The window would close before its message could be read.
if not %code%==0 pause
exit /b %code%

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
