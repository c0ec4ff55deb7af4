from django.contrib.admin.apps import AdminConfig


class BoardroomAdminConfig(AdminConfig):
    default_site = "preferences.admin_site.BoardroomAdminSite"
