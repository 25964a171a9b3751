# For `dg dev -w workspace.yaml` in a checkout. `xgbet ui` keeps its own copy in the home.
telemetry:
  enabled: false
