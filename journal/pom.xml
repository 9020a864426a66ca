<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbscope</groupId>
    <artifactId>verbscope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>journal</artifactId>
  <description>Rings, drain, Chronicle Queue, reading and recovery</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.verbscope</groupId>
      <artifactId>jfr-events</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-queue</artifactId>
      <!-- Only writing needs it, so whoever writes names it; the analyzer does without. -->
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
