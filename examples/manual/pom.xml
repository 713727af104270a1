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

  <artifactId>example-manual</artifactId>
  <name>Changewire example: the manual's programs</name>
  <description>Compiles and runs the programs in the manual, and checks its links.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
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
      <groupId>io.changewire</groupId>
      <artifactId>codec-tables</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-arrow</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.alibaba.otter</groupId>
      <artifactId>canal.protocol</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Canal's TCP client, without the Spring, Netty and ZooKeeper that a single connection never loads. -->
    <dependency>
      <groupId>com.alibaba.otter</groupId>
      <artifactId>canal.client</artifactId>
      <version>${canal.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.alibaba.otter</groupId>
      <artifactId>canal.common</artifactId>
      <version>${canal.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>commons-lang</groupId>
      <artifactId>commons-lang</artifactId>
      <version>2.6</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mongodb</groupId>
      <artifactId>bson</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The programs name their inputs from the checkout's root. -->
          <workingDirectory>${maven.multiModuleProjectDirectory}</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
