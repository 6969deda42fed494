# The versions of Argo CD, Longhorn and External Secrets are read from apps/values.yaml.
versions:
  kubernetes: "1.35"
repositories:
  - https://git.example.com/acme/gitops.git
