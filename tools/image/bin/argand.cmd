@echo off
rem Argand's command line, on the Java runtime beside it. ARGAND_OPTS adds JVM options, such as -Xmx2g.
setlocal DisableDelayedExpansion
for %%I in ("%~dp0..") do set "argand_home=%%~fI"
if not exist "%argand_home%\runtime\bin\java.exe" (
  echo This image holds the Java runtime of another system. Run tools/image/build on Windows. 1>&2
  exit /b 1
)
rem The JVM refuses two garbage collectors, so ours gives way to the user's.
set "collector="
set | findstr /r /c:"^ARGAND_OPTS=" /c:"^[A-Z_]*JAVA_[A-Z_]*OPTIONS=" | findstr "+UseSerialGC +UseG1GC +UseZGC +UseShenandoahGC +UseEpsilonGC" >nul && set "collector=-XX:-UseParallelGC"
"%argand_home%\runtime\bin\java.exe" "@%argand_home%\conf\jvm.options" "-XX:AOTCache=%argand_home%\lib\start.aot" --class-path "%argand_home%\lib\argand.jar" %collector% %ARGAND_OPTS% dev.argand.cli.Main %*
exit /b %ERRORLEVEL%
