@echo off
rem Sets up .venv on first use, then runs: dev.cmd test, dev.cmd lint or dev.cmd ANY-TCPVERIFY-COMMAND
setlocal

rem tomllib came with Python 3.11. python.org's installer puts only py on the PATH.
set "launcher=python"
call python -c "import tomllib" >nul 2>&1
if %errorlevel% equ 0 goto found
set "launcher=py"
call py -c "import tomllib" >nul 2>&1
if %errorlevel% equ 0 goto found
echo tcpverify needs Python 3.11 or later on the PATH. 1>&2
exit /b 2

:found
%launcher% "%~dp0scripts\dev.py" %*
exit /b %errorlevel%
