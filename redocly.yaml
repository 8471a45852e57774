extends:
  - recommended-strict
apis:
  server:
    root: openapi/openapi.json
  wallet:
    root: openapi/operator-wallet.json
rules:
  # The package grants no licence, so there is none to name.
  info-license: off
  info-license-strict: off
  operation-description: error
  parameter-description: error
  no-invalid-schema-examples: error
  no-invalid-parameter-examples: error
