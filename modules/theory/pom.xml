<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.argand</groupId>
    <artifactId>argand-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>argand-theory</artifactId>
  <name>Argand theory</name>
  <description>Universality verdicts and constructions.</description>

  <dependencies>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-data</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-store</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-activations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-layers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-pooling</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-scalar</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-vector</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
