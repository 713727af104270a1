<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.changewire</groupId>
    <artifactId>codec-spark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../spark-parent/pom.xml</relativePath>
  </parent>

  <artifactId>codec-spark-3.5</artifactId>
  <name>Changewire for Spark 3.5</name>
  <description>The source of integrations/spark, built for Spark 3.5 on Scala 2.12.</description>

  <properties>
    <scala.line>2.12</scala.line>
    <spark.built>3.5.10</spark.built>
    <iceberg.runtime>iceberg-spark-runtime-3.5_2.12</iceberg.runtime>
    <maven.test.skip>true</maven.test.skip>
  </properties>

  <build>
    <finalName>changewire-spark-3.5</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>full</id>
      <properties>
        <maven.test.skip>false</maven.test.skip>
      </properties>
    </profile>
  </profiles>
</project>
