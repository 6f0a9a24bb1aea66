<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.argand</groupId>
    <artifactId>argand-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>argand-data</artifactId>
  <name>Argand data</name>
  <description>Examples and data sets.</description>

  <dependencies>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-signal</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
