load_from:
  - python_module:
      module_name: pipeline.definitions
      location_name: xgbet
