<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.changewire</groupId>
    <artifactId>changewire-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>codec-tables</artifactId>
  <name>Changewire Tables</name>
  <description>What a stream of events does to its tables: DDL as structure, and changes folded by key.</description>

  <dependencies>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-api</artifactId>
    </dependency>
    <!-- It has no dependencies. A parser on ANTLR would clash with the ANTLR of each version of Spark. -->
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>5.4</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- In a profile, so that the launcher's build neither compiles nor downloads what only tests use. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.changewire</groupId>
          <artifactId>test-support</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.changewire</groupId>
          <artifactId>test-database</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.changewire</groupId>
          <artifactId>codec-canal</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.changewire</groupId>
          <artifactId>codec-json</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.changewire</groupId>
          <artifactId>codec-avro</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.mongodb</groupId>
          <artifactId>bson</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
