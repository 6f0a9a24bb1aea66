<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.argand</groupId>
    <artifactId>argand-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>argand-testkit</artifactId>
  <name>Argand test kit</name>
  <description>JUnit 5 contracts for activations, layers, poolings and backends.</description>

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
      <artifactId>argand-compiler</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-activations</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-layers</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-pooling</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-scalar</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-backend-vector</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
