## Managed by Countersign. To change it, make a request in the portal.
## While this says true, removing the dependency leaves the database on the server.
keepData: '{{ define `${{ keep_data }}` }}${{ !lifecycle.destroy }}{{ end }}'
