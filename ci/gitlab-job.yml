# Copy or include this, and set the variable TCPVERIFY_PACKAGE to what pip should install: a wheel or a git+ address.
# tcpverify.toml says how the engine is started. Build it in before_script, in an image that can run it.
tcpverify:
  stage: test
  image: python:3.12
  script:
    - rm -rf tcpverify-report
    - python3 -m pip install --quiet "${TCPVERIFY_PACKAGE:?Set it to a wheel or a git+ address of tcpverify}"
    - python3 -P -m tcpverify audit --require-engine --out tcpverify-report
  artifacts:
    when: always
    expose_as: Audit report and summary
    paths:
      - tcpverify-report/
    reports:
      junit: tcpverify-report/junit.xml
