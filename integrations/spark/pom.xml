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

  <artifactId>codec-spark</artifactId>
  <name>Changewire for Spark 4</name>
  <description>The SQL functions from_cdc and cdc_events, and NetChanges, with every built-in format.</description>

  <build>
    <finalName>changewire-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The functions stand on Spark's internal classes, so each minor version is tested. -->
    <profile>
      <id>full</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>spark-4.1</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>spark-4.1</reportNameSuffix>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.spark</groupId>
                      <artifactId>spark-sql_2.13</artifactId>
                      <version>4.1.2</version>
                    </dependency>
                    <dependency>
                      <groupId>org.apache.iceberg</groupId>
                      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
                      <version>1.12.0</version>
                    </dependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
              <execution>
                <id>spark-4.2</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>spark-4.2</reportNameSuffix>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.spark</groupId>
                      <artifactId>spark-sql_2.13</artifactId>
                      <version>4.2.0</version>
                    </dependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
              <execution>
                <id>spark-4.3</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>spark-4.3</reportNameSuffix>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.spark</groupId>
                      <artifactId>spark-sql_2.13</artifactId>
                      <version>4.3.0</version>
                    </dependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
