<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.changewire</groupId>
    <artifactId>changewire-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>codec-jdbc</artifactId>
  <name>Changewire for JDBC</name>
  <description>Keeps a copy of the changed tables in MySQL, MariaDB or PostgreSQL.</description>

  <dependencies>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-tables</artifactId>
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
          <groupId>com.mysql</groupId>
          <artifactId>mysql-connector-j</artifactId>
          <version>9.7.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
