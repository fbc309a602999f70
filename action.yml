name: tcpverify
description: Audit a Three Card Poker engine, and fail unless it passes.

inputs:
  engine:
    description: A Python adapter or a URL. By default, the engine in the settings file.
  command:
    description: In place of engine, the words that start any engine, quoted as for a shell. Nothing is expanded.
  api:
    description: In place of engine, the description of a test server's JSON API.
  config:
    description: The settings file to use in place of the working directory's.
  spec:
    description: A built-in game or a spec file. By default, as in the settings file.
  profile:
    description: quick, standard or full. By default, as in the settings file.
  only:
    description: The areas to audit, with commas between them. By default, as in the settings file.
  jurisdiction:
    description: Codes or files of jurisdictions, with commas or spaces between them.
  accept:
    description: The file of accepted findings.
  supersedes:
    description: The folder of the earlier result that this one replaces.
  subcommand:
    description: audit, log or shuffle.
    default: audit
  args:
    description: Further files and flags for the subcommand, quoted as for a shell. Nothing is expanded.
  working-directory:
    description: The folder from which paths start, with the settings file.
    default: .
  artifact-name:
    description: The name of the uploaded report. Each audit in one run needs its own.
    default: tcpverify-report

outputs:
  verdict:
    description: pass, fail or incomplete. Accepted findings leave it at fail. Empty if the audit could not start.
    value: ${{ steps.audit.outputs.verdict }}
  evidence:
    description: probed, or observed if the verdict rests only on play that was watched.
    value: ${{ steps.audit.outputs.evidence }}
  folder:
    description: The folder with report.html, result.json, junit.xml and summary.md.
    value: ${{ steps.audit.outputs.folder }}

runs:
  using: composite
  steps:
    # Into the job's own Python, where a Python adapter finds its engine's packages.
    - name: Install tcpverify
      shell: bash
      run: python3 -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Audit the engine
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AUDIT_ENGINE: ${{ inputs.engine }}
        AUDIT_COMMAND: ${{ inputs.command }}
        AUDIT_API: ${{ inputs.api }}
        AUDIT_CONFIG: ${{ inputs.config }}
        AUDIT_SPEC: ${{ inputs.spec }}
        AUDIT_PROFILE: ${{ inputs.profile }}
        AUDIT_ONLY: ${{ inputs.only }}
        AUDIT_JURISDICTION: ${{ inputs.jurisdiction }}
        AUDIT_ACCEPT: ${{ inputs.accept }}
        AUDIT_SUPERSEDES: ${{ inputs.supersedes }}
        AUDIT_SUBCOMMAND: ${{ inputs.subcommand }}
        AUDIT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/ci/action.sh"

    - name: Keep the report
      if: ${{ always() && steps.audit.outputs.verdict != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.audit.outputs.folder }}
