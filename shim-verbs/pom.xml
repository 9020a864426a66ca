<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbscope</groupId>
    <artifactId>verbscope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shim-verbs</artifactId>
  <description>A Java binding for libibverbs</description>

  <dependencies>
    <dependency>
      <groupId>io.verbscope</groupId>
      <artifactId>host</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
