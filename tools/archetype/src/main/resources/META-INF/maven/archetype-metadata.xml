<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0" name="argand-plugin">
  <requiredProperties>
    <!-- Two modules cannot share a package, and the group's own is often an application's. -->
    <requiredProperty key="package">
      <defaultValue>${groupId.replace("-", "_")}.${artifactId.replace("-", "_")}</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
      <excludes>
        <exclude>module-info.java</exclude>
      </excludes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory></directory>
      <includes>
        <include>README.md</include>
        <include>model.yaml</include>
        <include>src/main/java/module-info.java</include>
        <include>src/main/resources/**</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
