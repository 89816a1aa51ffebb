@echo off
rem Runs pencilgames from this checkout on Windows, installing what it needs the first time.
setlocal
set "venv_python=%~dp0..\.venv\Scripts\python.exe"
set "new_enough=import sys; sys.exit(sys.version_info < (3, 11))"

set python="%venv_python%"
if exist %python% %python% -S -c "%new_enough%" >nul 2>nul
if exist %python% if "%errorlevel%"=="0" goto found
set python=py -3
call %python% -c "%new_enough%" >nul 2>nul
if "%errorlevel%"=="0" goto found
set python=python
call %python% -c "%new_enough%" >nul 2>nul
if "%errorlevel%"=="0" goto found
echo pencilgames needs Python 3.11 or later. Install it from python.org and run this again. 1>&2
exit /b 1

:found
call %python% "%~dp0environment.py" run
if not "%errorlevel%"=="0" exit /b 1
rem Python before 3.12.4 misreads the editable install's path if that is not ASCII.
if defined PYTHONPATH (set "PYTHONPATH=%~dp0;%PYTHONPATH%") else set "PYTHONPATH=%~dp0"
"%venv_python%" -P -m pencilgames %*
exit /b %errorlevel%
