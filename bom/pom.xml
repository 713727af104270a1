<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, whose versions of other libraries an importer would get too. -->
  <groupId>io.changewire</groupId>
  <artifactId>changewire-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Changewire bill of materials</name>
  <description>The versions of Changewire's artifacts.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The Changewire project</name>
    </developer>
  </developers>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-canal</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-json</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-avro</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-tables</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-iceberg</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-paimon</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-spark-3.5</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that "mvn spotless:apply" at the root finds its plugin in this module too. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
