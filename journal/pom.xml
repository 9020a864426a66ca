<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbscope</groupId>
    <artifactId>verbscope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>journal</artifactId>
  <description>Rings, drain, journal files, reading and recovery</description>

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
      <!-- Its reader checks the files that the journal writes. -->
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
