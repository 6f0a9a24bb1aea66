<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.argand</groupId>
    <artifactId>argand-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>argand-conformance</artifactId>
  <name>Argand conformance</name>
  <description>Tests of the built-in plugins and backends, run together.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-store</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.argand</groupId>
      <artifactId>argand-train</artifactId>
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
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
