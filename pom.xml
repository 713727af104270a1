<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.changewire</groupId>
  <artifactId>changewire-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Changewire</name>
  <description>Decodes change-data-capture messages into one typed event model.</description>
  <url>https://changewire.io</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The Changewire project</name>
      <url>https://changewire.io</url>
    </developer>
  </developers>

  <scm>
    <url>https://github.com/changewire/changewire</url>
    <connection>scm:git:https://github.com/changewire/changewire.git</connection>
  </scm>

  <modules>
    <module>bom</module>
    <module>codec-api</module>
    <module>testing/test-support</module>
    <module>testing/test-broker</module>
    <module>testing/test-database</module>
    <module>testing/test-flink</module>
    <module>codec-canal</module>
    <module>codec-json</module>
    <module>codec-avro</module>
    <module>integrations/cli</module>
    <module>integrations/testkit</module>
    <module>integrations/kafka</module>
    <module>integrations/spark-parent</module>
    <module>integrations/spark</module>
    <module>integrations/spark-3.5</module>
    <module>integrations/sql</module>
    <module>integrations/flink</module>
    <module>examples/quickstart</module>
    <module>examples/manual</module>
    <module>examples/kafka-clients</module>
    <module>examples/spark-jobs</module>
    <module>examples/custom-decoder</module>
    <module>examples/cache-invalidation</module>
    <module>examples/flink-jobs</module>
    <module>benchmarks/flink</module>
    <module>testing/reliability</module>
    <module>benchmarks</module>
    <module>benchmarks/spark</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>

    <!-- The newest line on which Canal's own generated classes work in full, for users who have both. -->
    <protobuf.version>3.25.9</protobuf.version>
    <canal.version>1.1.8</canal.version>
    <jackson.version>2.21.2</jackson.version>
    <avro.version>1.12.2</avro.version>
    <!-- The test broker needs kafka-clients of its own version. -->
    <kafka.version>4.2.0</kafka.version>
    <!-- The oldest Flink that the one jar runs on, and so the one to compile against. -->
    <flink.version>1.20.3</flink.version>
    <flink.kafka.version>3.4.0-1.20</flink.kafka.version>
    <!-- Flink's Kafka connector fails in Turkish, and short jobs gain nothing from the optimising compiler. -->
    <flink.argLine>-Xmx1g -XX:TieredStopAtLevel=1 -Duser.timezone=Pacific/Chatham -Duser.language=de</flink.argLine>
    <spark.version>4.0.5</spark.version>
    <spark.test.flags>-Xmx1g -XX:TieredStopAtLevel=1 -Duser.timezone=Pacific/Chatham -Duser.language=tr -Duser.country=TR --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</spark.test.flags>
    <mariadb.driver.version>3.5.11</mariadb.driver.version>
    <jmh.version>1.37</jmh.version>
    <junit.version>5.14.5</junit.version>
    <assertj.version>3.27.7</assertj.version>

    <!-- A module that is not published sets this, and then has no sources jar, Javadoc or API check either. -->
    <maven.deploy.skip>false</maven.deploy.skip>
    <!-- Tests tagged "full" are huge inputs and soaks; -Pfull runs them too. -->
    <excludedGroups>full</excludedGroups>
    <errorprone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.flags>
  </properties>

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
      <!-- For MongoDB's documents. -->
      <dependency>
        <groupId>org.mongodb</groupId>
        <artifactId>bson</artifactId>
        <version>5.15.0</version>
      </dependency>
      <!-- The libraries of Avro's optional codecs. -->
      <dependency>
        <groupId>org.xerial.snappy</groupId>
        <artifactId>snappy-java</artifactId>
        <version>1.1.10.8</version>
      </dependency>
      <dependency>
        <groupId>com.github.luben</groupId>
        <artifactId>zstd-jni</artifactId>
        <version>1.5.7-9</version>
      </dependency>
      <dependency>
        <groupId>org.tukaani</groupId>
        <artifactId>xz</artifactId>
        <version>1.12</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>test-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>codec-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>test-support</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>test-broker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.changewire</groupId>
        <artifactId>test-database</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.postgresql</groupId>
        <artifactId>postgresql</artifactId>
        <version>42.7.15</version>
      </dependency>
      <dependency>
        <groupId>org.mariadb.jdbc</groupId>
        <artifactId>mariadb-java-client</artifactId>
        <version>${mariadb.driver.version}</version>
      </dependency>
      <dependency>
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-java</artifactId>
        <version>${protobuf.version}</version>
      </dependency>
      <!-- Canal's jars bring Spring, Netty and ZooKeeper; its message classes need none of them. -->
      <dependency>
        <groupId>com.alibaba.otter</groupId>
        <artifactId>canal.protocol</artifactId>
        <version>${canal.version}</version>
        <exclusions>
          <exclusion>
            <groupId>*</groupId>
            <artifactId>*</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
      <dependency>
        <groupId>com.alibaba.fastjson2</groupId>
        <artifactId>fastjson2</artifactId>
        <version>2.0.66</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>${assertj.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- Linking each concatenation at run time would cost a fifth of a cold start. -->
            <compilerArgument>-XDstringConcat=inline</compilerArgument>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <!-- An odd zone and locale expose any use of the JVM's defaults. -->
            <argLine>-Xmx1g -Duser.timezone=Pacific/Chatham -Duser.language=tr -Duser.country=TR</argLine>
            <systemPropertyVariables>
              <!-- Canal's generated classes, our oracle, are old enough for protobuf to warn of each. -->
              <com.google.protobuf.use_unsafe_pre22_gencode>true</com.google.protobuf.use_unsafe_pre22_gencode>
              <changewire.root>${maven.multiModuleProjectDirectory}</changewire.root>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
              <removeUnusedImports/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The formatter's check, Error Prone and NullAway. On unless -Dquick is given. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                    <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.changewire</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                    <arg>${errorprone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.changewire</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Spark 4.0 does not start on these. What is built against 4.3 runs on 4.0 too. -->
    <profile>
      <id>newer-jdk</id>
      <activation>
        <jdk>[23,)</jdk>
      </activation>
      <properties>
        <spark.version>4.3.0</spark.version>
      </properties>
    </profile>

    <!-- The sources and Javadoc jars that a release needs. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <configuration>
              <skipSource>${maven.deploy.skip}</skipSource>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <configuration>
              <skip>${maven.deploy.skip}</skip>
              <!-- Every check but the one that wants a tag for each parameter, whether or not it says anything. -->
              <doclint>all,-missing</doclint>
              <failOnWarnings>true</failOnWarnings>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- With -Dbaseline=VERSION, fails on a change that breaks a program built against that release. -->
    <profile>
      <id>api-check</id>
      <activation>
        <property>
          <name>baseline</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <version>0.27.0</version>
            <configuration>
              <skip>${maven.deploy.skip}</skip>
              <oldVersion>
                <dependency>
                  <groupId>${project.groupId}</groupId>
                  <artifactId>${project.artifactId}</artifactId>
                  <version>${baseline}</version>
                </dependency>
              </oldVersion>
              <parameter>
                <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
                <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
                <ignoreMissingClasses>true</ignoreMissingClasses>
                <onlyModified>true</onlyModified>
                <!-- The promised packages, without those below them. -->
                <includeExclusively>true</includeExclusively>
                <includes>
                  <include>io.changewire</include>
                  <include>io.changewire.spi</include>
                  <include>io.changewire.avro</include>
                  <include>io.changewire.canal</include>
                  <include>io.changewire.json</include>
                  <include>io.changewire.json.bind</include>
                  <include>io.changewire.kafka</include>
                  <include>io.changewire.flink</include>
                  <include>io.changewire.spark</include>
                  <include>io.changewire.sql.ChangelogGuard</include>
                  <include>io.changewire.sql.ChangelogException</include>
                  <include>io.changewire.testkit</include>
                </includes>
              </parameter>
            </configuration>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>cmp</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Version matrices, huge inputs and soaks. Modules add their own executions under this id. -->
    <profile>
      <id>full</id>
      <properties>
        <excludedGroups>none</excludedGroups>
      </properties>
    </profile>
  </profiles>
</project>
