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

  <artifactId>codec-arrow</artifactId>
  <name>Changewire for Arrow</name>
  <description>Decodes messages of any format into Arrow record batches, with typed columns for each table.</description>

  <dependencies>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <!-- A RootAllocator needs one of Arrow's two memory modules. This one has no dependencies. -->
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-unsafe</artifactId>
      <version>${arrow.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.changewire.arrow</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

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
          <artifactId>test-support</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
