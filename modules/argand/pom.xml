<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.argand</groupId>
    <artifactId>argand-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>argand</artifactId>
  <name>Argand libraries</name>
  <description>The one dependency of an application: the libraries and the built-in plugins.</description>

  <dependencies>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-store</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-train</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-theory</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-io</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-activations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-layers</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-pooling</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-scalar</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-vector</artifactId>
    </dependency>
  </dependencies>
</project>
