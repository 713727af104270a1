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

  <artifactId>reliability</artifactId>
  <name>Changewire reliability tests</name>
  <description>Fuzzing, limits, scale and soaks, over every format. Not published.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- Jazzer asks for an older JUnit platform than ours. -->
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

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
      <artifactId>codec-sql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>codec-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.changewire</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mongodb</groupId>
      <artifactId>bson</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.tukaani</groupId>
      <artifactId>xz</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Room to write a 64 MB blob as JSON escapes, and to read it back. -->
          <argLine>-Xmx2g</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
